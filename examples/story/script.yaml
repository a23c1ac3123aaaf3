# Plays the story with no server:
#   kith simulate examples/story/cast --story examples/story/wreck.yaml --script examples/story/script.yaml
time: "23:30"
actions:
  launch_boat: { approval: operator, result: { survivors: 5 } }
moves:
  - { wait: 3m, say: "Joss, get the boat." }
  - { set: { plan: boat } }
  - { wait: 5m, approve: launch }
