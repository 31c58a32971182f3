# The paper profile: every cell of both papers that a program can produce.
profile: paper
root: ../..
published: all

data:
  babi1: {source: babi, task: 1}
  babi2: {source: babi, task: 2}
  babi3: {source: babi, task: 3}
  babi4: {source: babi, task: 4}
  babi5: {source: babi, task: 5}
  smd: {source: smd}
  hull5: {source: points, problem: hull, n: 5}
  hull10: {source: points, problem: hull, n: 10}
  hull50: {source: points, problem: hull, n: 50}
  hull5-50: {source: points, problem: hull, n: 5, up_to: 50, dev: 9200, test: 5000, test_sizes: [5, 10, 50, 100, 200, 500]}
  delaunay5: {source: points, problem: delaunay, n: 5, train: 2000000}
  delaunay10: {source: points, problem: delaunay, n: 10}
  delaunay50: {source: points, problem: delaunay, n: 50, train: 400000, dev: 500, test: 5000}
  tsp5: {source: points, problem: tsp, n: 5, train: 300000}
  tsp10: {source: points, problem: tsp, n: 10}
  tsp50-a1: {source: points, problem: tsp, n: 50, teacher: a1, train: 500000, dev: 1000, test: 5000}
  tsp50-a3: {source: points, problem: tsp, n: 50, teacher: a3, train: 500000, dev: 1000, test: 5000}
  tsp5-20: {source: points, problem: tsp, n: 5, up_to: 20, dev: 8000, test: 5000, test_sizes: [5, 10, 20, 25, 30, 40, 50]}

solvers:
  tsp-optimal: {data: tsp5-20, algorithm: optimal, sizes: [5, 10, 20]}
  tsp-a1: {data: tsp5-20, algorithm: a1}
  tsp-a2: {data: tsp5-20, algorithm: a2}
  tsp-a3: {data: tsp5-20, algorithm: a3}

runs:
  hull50-ptrnet:
    domain: geometry
    data: hull50
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 256, gate_spread: 1}
    training: {epochs: 3.6, batch_size: 256, optimiser: soap, learning_rate: 0.008, weight_decay: 0.005, clip: 2}
    decoding: {beam: 8}

  hull5-50-ptrnet:
    domain: geometry
    data: hull5-50
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 256, gate_spread: 1}
    training: {epochs: 8, batch_size: 256, optimiser: soap, learning_rate: 0.007, weight_decay: 0.005, clip: 2}
    decoding: {beam: 8}

  delaunay5-ptrnet:
    domain: geometry
    data: delaunay5
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 128, gate_spread: 1}
    training: {epochs: 1.2, batch_size: 256, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 2}
    decoding: {beam: 8}

  delaunay10-ptrnet:
    domain: geometry
    data: delaunay10
    seeds: [1]
    model: {name: ptrnet, width: 192, attention: 256, gate_spread: 1}
    training: {epochs: 3, batch_size: 256, optimiser: soap, learning_rate: 0.008, weight_decay: 0.02, clip: 2}
    decoding: {beam: 8}

  delaunay50-ptrnet:
    domain: geometry
    data: delaunay50
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 128, gate_spread: 1}
    training: {epochs: 2, batch_size: 64, optimiser: soap, learning_rate: 0.008, weight_decay: 0.01, clip: 2}
    decoding: {beam: 4}

  tsp5-ptrnet:
    domain: geometry
    data: tsp5
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64, gate_spread: 1}
    training: {epochs: 1, batch_size: 256, optimiser: soap, learning_rate: 0.015, weight_decay: 0.01, clip: 2}
    decoding: {beam: 8}

  tsp10-ptrnet:
    domain: geometry
    data: tsp10
    seeds: [1]
    model: {name: ptrnet, width: 64, attention: 64, gate_spread: 1}
    training: {epochs: 1, batch_size: 256, optimiser: soap, learning_rate: 0.015, weight_decay: 0.01, clip: 2}
    decoding: {beam: 8}

  tsp5-20-ptrnet:
    domain: geometry
    data: tsp5-20
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 128, gate_spread: 1}
    training: {epochs: 5, batch_size: 256, optimiser: soap, learning_rate: 0.008, weight_decay: 0.02, clip: 2}
    decoding: {beam: 32}

  tsp50-a1-ptrnet:
    domain: geometry
    data: tsp50-a1
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 128, gate_spread: 1}
    training: {epochs: 2, batch_size: 128, optimiser: soap, learning_rate: 0.01, weight_decay: 0.02, clip: 2}
    decoding: {beam: 64}

  tsp50-a3-ptrnet:
    domain: geometry
    data: tsp50-a3
    seeds: [1]
    model: {name: ptrnet, width: 192, attention: 128, gate_spread: 1}
    training: {epochs: 2.8, batch_size: 128, optimiser: soap, learning_rate: 0.008, weight_decay: 0.02, clip: 2}
    decoding: {beam: 64}
