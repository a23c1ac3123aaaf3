id: oswin
displayName: Oswin
seed: |
  Oswin rows the ferry over Lake Harrow, and spends his evenings by the fire of the Lantern Inn. He is old and slow to
  speak, trusts the weather more than any map, and says so to Tavi.
pace: instant
routine: []
inRooms:
  nicknames: [ferryman]
  keywords: [ferry, lake, fog]
  talkativeness: 0.2
facts:
  - Oswin heard the drowned bell ring twice this autumn, and has told nobody but Marta.
