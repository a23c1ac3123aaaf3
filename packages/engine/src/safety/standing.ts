import * as store from '@kith/store';

/** Tells whether a message still has the text that a model was shown. A verdict on any other text is dropped. */
export async function stillStands(sql: store.Sql, { id, text }: { id: string; text: string }): Promise<boolean> {
  return (await store.findMessage(sql, id))?.text === text;
}
