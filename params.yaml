# The core profile: a few real cells of each paper. docs/parameters.md lists every parameter.
profile: core
root: .
published: beside
baseline_seeds: [1, 2, 3]

data:
  babi1: {source: babi, task: 1}
  babi4: {source: babi, task: 4}
  smd: {source: smd}
  hull10: {source: points, problem: hull, n: 10}
  delaunay5: {source: points, problem: delaunay, n: 5, train: 2000000}
  tsp5: {source: points, problem: tsp, n: 5, train: 300000}
  tsp10: {source: points, problem: tsp, n: 10}

runs:
  babi1-glmp-k1:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {record: false}

  babi4-glmp-k1:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {record: false}

  smd-glmp-k3:
    domain: dialogue
    data: smd
    seeds: [1]
    model: {name: glmp, hops: 3, width: 128, embedding_scale: 0.15, teacher_forcing: 0.8}
    training: {epochs: 28, batch_size: 32, learning_rate: 0.003, weight_decay: 0.1, evaluations: 4}
    decoding: {record: true}

  hull10-ptrnet:
    domain: geometry
    data: hull10
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64}
    training: {epochs: 3, batch_size: 256, optimiser: muon, learning_rate: 0.012, weight_decay: 0.02, clip: 2}
    decoding: {beam: 8}

  delaunay5-ptrnet:
    domain: geometry
    data: delaunay5
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 128}
    training: {epochs: 1.6, batch_size: 256, optimiser: muon, learning_rate: 0.012, weight_decay: 0.03, clip: 2}
    decoding: {beam: 8}

  tsp5-ptrnet:
    domain: geometry
    data: tsp5
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64}
    training: {epochs: 1, batch_size: 256, optimiser: muon, learning_rate: 0.015, weight_decay: 0.02, clip: 2}
    decoding: {beam: 8}

  tsp10-ptrnet:
    domain: geometry
    data: tsp10
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64}
    training: {epochs: 1.4, batch_size: 256, optimiser: muon, learning_rate: 0.015, weight_decay: 0.02, clip: 2}
    decoding: {beam: 8}

solvers: {}
bundled: {}
