import { KithChat } from './element.ts';

// A page may load the script twice, and a name can be defined only once.
if (!customElements.get('kith-chat')) customElements.define('kith-chat', KithChat);
