export interface Heading {
  /** A heading lies under the last one of a lower level. */
  level: number;
  text: string;
  page?: number;
}

export interface Paragraph {
  text: string;
  page?: number;
  /** Whether it follows the paragraph before it with no empty line, as the rows of a table and the items of a list do. */
  tight?: boolean;
  /** The first row of the table of which this is a later row. */
  columns?: string;
}

/** Every format but World Info is read into a flat list of these, which is then cut into passages. */
export type Block = Heading | Paragraph;
