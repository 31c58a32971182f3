# The offline profile: generated points and simulated dialogues. It reproduces no published figure.
profile: offline
root: ../..
published: none
baseline_seeds: [1, 2, 3]
headlines: [restaurants, hull]

data:
  restaurants: {source: simulator, train: 800, dev: 100, test: 300}
  hull: {source: points, problem: hull, n: 5, up_to: 10, train: 400000, test: 5000, test_sizes: [5, 10], authors_tests: false}
  delaunay: {source: points, problem: delaunay, n: 4, train: 300000, test: 5000, authors_tests: false}
  tsp: {source: points, problem: tsp, n: 7, train: 300000, test: 5000, authors_tests: false}

runs:
  restaurants:
    domain: dialogue
    data: restaurants
    seeds: [1]
    model: {name: glmp, hops: 2, width: 64, dropout: 0.1, embedding_scale: 0.3}
    training: {epochs: 12, batch_size: 32, learning_rate: 0.008, evaluations: 4}
    decoding: {record: false}

  hull:
    domain: geometry
    data: hull
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64}
    training: {epochs: 2, batch_size: 256, optimiser: muon, learning_rate: 0.015, clip: 2, evaluations: 2}
    decoding: {beam: 8}

  delaunay:
    domain: geometry
    data: delaunay
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64}
    training: {epochs: 2, batch_size: 256, optimiser: muon, learning_rate: 0.015, clip: 2, evaluations: 2}
    decoding: {beam: 8}

  tsp:
    domain: geometry
    data: tsp
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64}
    training: {epochs: 1, batch_size: 256, optimiser: muon, learning_rate: 0.015, clip: 2, evaluations: 2}
    decoding: {beam: 8}

  # The kinds of model that ship in the package.
  restaurants-plus:
    domain: dialogue
    data: restaurants
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 3, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {drafts: 8}

  hull-plus:
    domain: geometry
    data: hull
    seeds: [1]
    model: {name: ptrnet-plus, width: 16}
    training: {epochs: 0.25, batch_size: 64, optimiser: soap, learning_rate: 0.003, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  delaunay-plus:
    domain: geometry
    data: delaunay
    seeds: [1]
    model: {name: ptrnet-plus, width: 16}
    training: {epochs: 0.25, batch_size: 64, optimiser: soap, learning_rate: 0.002, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  tsp-plus:
    domain: geometry
    data: tsp
    seeds: [1]
    model: {name: ptrnet-plus, width: 32, rounds: 4}
    training: {epochs: 0.05, batch_size: 32, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 1, evaluations: 2}
    decoding: {beam: 4}

solvers:
  tsp-a1: {data: tsp, algorithm: a1}
bundled: {}
