# The offline profile: generated points and simulated dialogues. It reproduces no published figure.
profile: offline
root: ../..
published: none
baseline_seeds: [1, 2, 3]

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

solvers:
  tsp-a1: {data: tsp, algorithm: a1}
bundled: {}
