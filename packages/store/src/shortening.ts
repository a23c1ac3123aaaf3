// SQL that cuts long texts and descriptions before they leave the database.
import { LIMITS } from '@kith/contracts';

/**
 * Tells whether the rows before this one in `window` have few enough attachments, which is many times what a prompt has
 * room for. Cutting descriptions means unpacking them, and that is slow for megabytes.
 */
export const isNearStart = (window: string): string =>
  `sum(pg_column_size(attachments)) over ${window} - pg_column_size(attachments) < 250000`;

/** Far enough behind the newest message, a message only shows that it has attachments. Sleep still reads them. */
export const ATTACHMENTS_BY_AGE = `case when pg_column_size(attachments) < 100 or ${isNearStart('newest')}
  then attachments else '[{"type": "attachment", "description": "…"}]' end`;

/** Gives the SQL that cuts a text to `most` characters, with an ellipsis in place of its middle. */
export const shortened = (text: string, most: string): string =>
  `case when length(${text}) <= ${most} then ${text} else left(${text}, ${most} / 2) || '…' || right(${text}, ${most} / 2) end`;

/** Gives the SQL for a message's attachments, whose long descriptions share `room` characters. */
export const attachmentsWithin = (room: string): string =>
  `case when attachments = '[]' then attachments else (
     select jsonb_agg(case when said is null then item else jsonb_set(item, '{description}', to_jsonb(${shortened('said', 'share')})) end order by n)
     from (select item, n, said, ${room} / greatest(1, count(*) filter (where octet_length(said) > ${room} / ${LIMITS.attachments}) over ())::int as share
       from jsonb_array_elements(attachments) with ordinality as listed (item, n), jsonb_extract_path_text(item, 'description') said) shared) end`;
