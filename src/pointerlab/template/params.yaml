# A small project on simulated dialogues and generated points, which needs no download.
# For real corpora, add data such as {source: smd} or {source: babi, task: 1}, and set `published: beside`.
profile: core
root: .
published: none
claims: [1]  # Add 2 once `pointerlab baseline` has recorded what later runs must match.

data:
  restaurants: {source: simulator, train: 400, dev: 50, test: 100}
  hull: {source: points, problem: hull, n: 5, up_to: 10, train: 200000, test: 2000, authors_tests: false}

runs:
  restaurants:
    domain: dialogue
    data: restaurants
    seeds: [1]
    model: {name: glmp, hops: 2, width: 64, dropout: 0.1, embedding_scale: 0.3}
    training: {epochs: 12, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  hull:
    domain: geometry
    data: hull
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64, gate_spread: 1}
    training: {epochs: 1, batch_size: 128, optimiser: soap, learning_rate: 0.015, clip: 2, evaluations: 2}
    decoding: {beam: 8}

solvers: {}
