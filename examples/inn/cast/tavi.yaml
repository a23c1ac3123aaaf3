id: tavi
displayName: Tavi
seed: |
  Tavi is a mapmaker of 26 who came to the Lantern Inn for one night and has stayed a month. She is quick and curious,
  asks travellers where they have been, and likes to argue with Oswin.
pace: instant
routine: []
inRooms:
  nicknames: [mapmaker]
  keywords: [map, pass, road]
  talkativeness: 0.8
facts:
  - Tavi has measured Lake Harrow three times, and got three different widths.
