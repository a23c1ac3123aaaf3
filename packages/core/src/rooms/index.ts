export * from './floor.ts';
export { memberOf } from './members.ts';
export * from './speakers.ts';
export { addresseesOf, LINES_IN_VIEW } from './talk.ts';
export type {
  Addressees,
  Chosen,
  Member,
  NewLine,
  PastLine,
  RoomView,
  Verdict,
  Volunteer,
  Why,
  Writer,
} from './types.ts';
