title: The wreck off Gannet Rock
beats:
  - id: flare
    personaId: ilse
    text: A flare, off the north reef. There is a ship out there with no rudder.

  # These two run side by side.
  - id: worry
    after: flare
    personaId: joss
    instruction: Say that the sea is rising, and that you want to row out now.
  - id: ask
    after: flare
    wait: 2s
    personaId: ilse
    text: We can launch the boat, or stay and turn the lamp on the channel. Which is it?

  - id: chosen
    after: [worry, ask]
    until: { state: plan, isNot: undecided }

  # The action needs an approval, so this beat lasts until someone has decided.
  - id: launch
    after: chosen
    when: { state: plan, is: boat }
    personaId: joss
    action: launch_boat
    arguments: { rowers: 4 }
  - id: saved
    after: launch
    when: { result: launch.survivors, above: 0 }
    set: { rescued: true }
  - id: home
    after: saved
    personaId: joss
    text: All of them are aboard, and the cat too. Put the kettle on.
  - id: ashore
    otherwise: saved
    personaId: joss
    text: The boat stays on the slip, then. I hope they can steer.

  - id: lamp
    otherwise: launch
    personaId: ilse
    text: The lamp it is. Hold it steady, and they may find the channel by themselves.

  - id: dawn
    afterAny: [home, ashore, lamp]
    wait: 2s
    personaId: ilse
    text: There is the dawn. I will write it in the log.
