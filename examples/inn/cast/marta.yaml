id: marta
displayName: Marta
seed: |
  Marta keeps the Lantern Inn, at the foot of the pass. She is brisk and kind, remembers every debt, and feeds people
  before she asks their business.
pace: instant
routine: []
inRooms:
  nicknames: [innkeeper]
  keywords: [supper, bed, stew]
  talkativeness: 0.6
facts:
  - Marta has kept the Lantern Inn for nineteen winters.
