import { Parser } from 'htmlparser2';

interface Style {
  name?: string;
  basedOn?: string;
  /** Word counts the levels of an outline from 0, and gives body text 9. */
  outlineLevel?: number;
}

/** The styles that a style is based on are followed this far, since they can form a circle. */
const MAX_ANCESTORS = 10;

function stylesIn(xml: string): Map<string, Style> {
  const styles = new Map<string, Style>();
  let style: Style = {};
  function onopentag(tag: string, attributes: Record<string, string>): void {
    const { 'w:val': value, 'w:styleId': id = '', 'w:type': type } = attributes;
    if (tag === 'w:style') {
      style = {};
      if (type === 'paragraph') styles.set(id, style);
    } else if (tag === 'w:name') style.name = value;
    else if (tag === 'w:basedOn') style.basedOn = value;
    else if (tag === 'w:outlineLvl') style.outlineLevel = Number(value);
  }
  new Parser({ onopentag }, { xmlMode: true }).end(xml);
  return styles;
}

/** Returns Mammoth's rules for the title, and for each style that Word's outline shows, whatever its name. */
export function headingStyles(xml: string): string[] {
  const styles = stylesIn(xml);
  const rules = ["p[style-name='Title'] => title:fresh"];
  for (const { name, ...own } of styles.values()) {
    let style: Style | undefined = own;
    for (let step = 0; style && style.outlineLevel === undefined && step < MAX_ANCESTORS; step++)
      style = styles.get(style.basedOn ?? '');
    const level = (style?.outlineLevel ?? 9) + 1;
    if (name && level >= 1 && level <= 9)
      rules.push(`p[style-name='${name.replace(/['\\]/g, '\\$&')}'] => h${Math.min(level, 6)}:fresh`);
  }
  return rules;
}
