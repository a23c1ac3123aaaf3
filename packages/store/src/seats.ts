// A room is a row of `conversations` that owns the transcript, the events and the memory. Each of its personas has a seat:
// a further row, which owns that persona's turns, steps, calls and overrides just as a direct chat owns its own.

/** Tells whether an id is a room's key or a seat's id. */
export const isInRoom = (id: string): boolean => id.startsWith('room_');

/** A seat's id begins with its room's key, so that one range of `steps` holds the steps of a room and of all its seats. */
export const seatIdOf = (roomKey: string, personaKey: string): string => `${roomKey}-${personaKey}`;

export const isSeat = (id: string): boolean => isInRoom(id) && id.includes('-');

/** Gives the id of the conversation that has the messages: a seat's room, and otherwise the id itself. */
export const transcriptOf = (id: string): string => (isSeat(id) ? id.slice(0, id.indexOf('-')) : id);

/** The SQL of `transcriptOf`, for a column with a stored conversation's id. */
export const transcriptIn = (column: string): string => `split_part(${column}, '-', 1)`;
