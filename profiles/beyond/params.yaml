# The beyond profile: our own models, their ablations and controls, and the models that ship in the package.
profile: beyond
root: ../..
published: beside
headlines: [smd-glmp-plus, hull-plus]

# These have no trace to replay. Take a run off the list when it has been run again.
outdated:
  [hull-plus, hull-plus-no-direct, hull-plus-no-spread, hull-plus-raw, hull-plus-best, delaunay-plus,
   delaunay-plus-no-direct, delaunay-plus-raw, delaunay-plus-best, tsp-plus, tsp-plus-short, tsp-plus-raw,
   tsp-plus-best, tsp-plus-uniform, babi1-glmp-plus, babi2-glmp-plus, babi3-glmp-plus, babi4-glmp-plus,
   babi5-glmp-plus, babi3-glmp-plus-no-match-flags, babi3-glmp-plus-no-rounds, babi3-glmp-plus-no-hiding,
   restaurants-glmp-plus, restaurants-glmp-k3, smd-glmp-plus, smd-glmp-plus-no-global, smd-glmp-plus-no-feedback,
   smd-glmp-plus-no-rounds, smd-glmp-plus-no-reply-flags, smd-glmp-plus-no-match-flags, smd-glmp-plus-no-smoothing]

data:
  babi1: {source: babi, task: 1}
  babi2: {source: babi, task: 2}
  babi3: {source: babi, task: 3}
  babi4: {source: babi, task: 4}
  babi5: {source: babi, task: 5}
  smd: {source: smd}
  restaurants: {source: simulator, train: 1000, dev: 100, test: 500}
  hull-any:
    {source: points, problem: hull, n: 5, up_to: 50, train: 460000, dev: 9200, test: 5000,
     test_sizes: [5, 10, 50, 100, 200, 500], test_shapes: [gaussian, clustered, stretched]}
  delaunay-any:
    {source: points, problem: delaunay, n: 5, up_to: 50, train: 230000, dev: 2300, test: 5000, further_test: 1000,
     test_sizes: [5, 10, 50, 200], test_shapes: [gaussian, clustered, stretched]}
  tsp20-50:
    {source: points, problem: tsp, n: 20, up_to: 50, teacher: ils, varied: 0.4, train: 248000, dev: 1550, test: 5000, further_test: 1000,
     test_sizes: [5, 10, 20, 50, 100], test_shapes: [gaussian, clustered, stretched], tsplib: [att48, berlin52, eil51, ulysses16]}
  tsp-few:
    {source: points, problem: tsp, n: 20, up_to: 50, teacher: ils, varied: 0.4, train: 24800, dev: 310, test: 500, further_test: 200,
     test_sizes: [20, 50, 100], test_shapes: [gaussian, clustered, stretched]}
  tsp-few-uniform:
    {source: points, problem: tsp, n: 20, up_to: 50, teacher: ils, train: 24800, dev: 310, test: 500, further_test: 200,
     test_sizes: [20, 50, 100], test_shapes: [gaussian, clustered, stretched]}

solvers: {}
bundled: {babi5: babi5-glmp-plus, smd: smd-glmp-plus, hull: hull-plus, delaunay: delaunay-plus, tsp: tsp-plus}

runs:
  # Each model is followed by its ablations.
  hull-plus:
    domain: geometry
    data: hull-any
    seeds: [1]
    model: {name: ptrnet-plus, width: 16}
    training: {epochs: 1, batch_size: 64, optimiser: soap, learning_rate: 0.003, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  hull-plus-no-direct:
    domain: geometry
    data: hull-any
    label: ptrnet-plus-no-direct
    seeds: [1]
    model: {name: ptrnet-plus, width: 16, direct: false}
    training: {epochs: 1, batch_size: 64, optimiser: soap, learning_rate: 0.003, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  hull-plus-no-spread:
    domain: geometry
    data: hull-any
    label: ptrnet-plus-no-spread
    seeds: [1]
    model: {name: ptrnet-plus, width: 16, even_spread: false}
    training: {epochs: 1, batch_size: 64, optimiser: soap, learning_rate: 0.003, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  hull-plus-raw:
    domain: geometry
    data: hull-any
    label: ptrnet-plus-raw
    seeds: [1]
    model: {name: ptrnet-plus, width: 16, inputs: raw, direct: false}
    training: {epochs: 1, batch_size: 64, optimiser: soap, learning_rate: 0.003, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  hull-plus-best:
    domain: geometry
    data: hull-any
    label: ptrnet-plus-best
    seeds: [1]
    model: {name: ptrnet-plus, inputs: best}
    training: {epochs: 0.1, batch_size: 64, optimiser: soap, learning_rate: 0.003, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  delaunay-plus:
    domain: geometry
    data: delaunay-any
    seeds: [1]
    model: {name: ptrnet-plus, width: 16}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.002, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  delaunay-plus-no-direct:
    domain: geometry
    data: delaunay-any
    label: ptrnet-plus-no-direct
    seeds: [1]
    model: {name: ptrnet-plus, width: 16, direct: false}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.002, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  delaunay-plus-raw:
    domain: geometry
    data: delaunay-any
    label: ptrnet-plus-raw
    seeds: [1]
    model: {name: ptrnet-plus, width: 16, inputs: raw, direct: false}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.002, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  delaunay-plus-best:
    domain: geometry
    data: delaunay-any
    label: ptrnet-plus-best
    seeds: [1]
    model: {name: ptrnet-plus, inputs: best}
    training: {epochs: 0.1, batch_size: 16, optimiser: soap, learning_rate: 0.002, clip: 1, evaluations: 2}
    decoding: {beam: 1}

  tsp-plus:
    domain: geometry
    data: tsp20-50
    seeds: [1]
    model: {name: ptrnet-plus, width: 64, rounds: 16}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.005, weight_decay: 0.01, clip: 1, evaluations: 2}
    decoding: {beam: 1024}
    further_tests: [greedy]

  tsp-plus-short:
    domain: geometry
    data: tsp-few
    label: ptrnet-plus-short
    seeds: [1]
    model: {name: ptrnet-plus, width: 32, rounds: 16}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 1, evaluations: 1}
    decoding: {beam: 1024}
    further_tests: [greedy]

  tsp-plus-raw:
    domain: geometry
    data: tsp-few
    label: ptrnet-plus-raw
    seeds: [1]
    model: {name: ptrnet-plus, width: 32, rounds: 16, inputs: raw}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 1, evaluations: 1}
    decoding: {beam: 1024}
    further_tests: [greedy]

  tsp-plus-best:
    domain: geometry
    data: tsp-few
    label: ptrnet-plus-best
    seeds: [1]
    model: {name: ptrnet-plus, inputs: best}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 1, evaluations: 1}
    decoding: {beam: 1024}
    further_tests: [greedy]

  tsp-plus-uniform:
    domain: geometry
    data: tsp-few-uniform
    label: ptrnet-plus-uniform
    seeds: [1]
    model: {name: ptrnet-plus, width: 32, rounds: 16}
    training: {epochs: 1, batch_size: 16, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 1, evaluations: 1}
    decoding: {beam: 1024}
    further_tests: [greedy]

  babi1-glmp-plus:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 10, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}
    further_tests: [grounding]

  babi2-glmp-plus:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 3, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}
    further_tests: [grounding]

  babi3-glmp-plus:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 4, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}
    further_tests: [grounding, shuffled]

  babi4-glmp-plus:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 5, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}
    further_tests: [grounding, shuffled]

  babi5-glmp-plus:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 4, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}
    further_tests: [grounding, shuffled]

  babi3-glmp-plus-no-match-flags:
    domain: dialogue
    data: babi3
    label: glmp-plus-no-match-flags
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5, match_flags: false}
    training: {epochs: 4, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}

  babi3-glmp-plus-no-rounds:
    domain: dialogue
    data: babi3
    label: glmp-plus-no-rounds
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5, rounds: 0}
    training: {epochs: 4, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}

  babi3-glmp-plus-no-hiding:
    domain: dialogue
    data: babi3
    label: glmp-plus-no-hiding
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0, word_dropout: 0}
    training: {epochs: 4, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}

  restaurants-glmp-plus:
    domain: dialogue
    data: restaurants
    seeds: [1]
    model: {name: glmp-plus, width: 48, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 5, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.1, clip: 1, evaluations: 2}
    decoding: {}
    further_tests: [grounding, shuffled, tenfold]

  restaurants-glmp-k3:
    domain: dialogue
    data: restaurants
    seeds: [1]
    model: {name: glmp, hops: 3, width: 64, embedding_scale: 0.3}
    training: {epochs: 15, batch_size: 32, learning_rate: 0.006, evaluations: 3}
    decoding: {}
    further_tests: [grounding, shuffled, tenfold]

  smd-glmp-plus:
    domain: dialogue
    data: smd
    seeds: [1, 2, 3]
    model: {name: glmp-plus, width: 96, global_pointer: true, dropout: 0.25, label_smoothing: 0.1}
    training: {epochs: 13, batch_size: 32, optimiser: soap, learning_rate: 0.004, weight_decay: 0.1, clip: 1, evaluations: 1}
    decoding: {drafts: 96}
    further_tests: [greedy, grounding, shuffled]

  smd-glmp-plus-no-global:
    domain: dialogue
    data: smd
    label: glmp-plus-no-global
    seeds: [1]
    model: {name: glmp-plus, width: 96, dropout: 0.25, label_smoothing: 0.1}
    training: {epochs: 13, batch_size: 32, optimiser: soap, learning_rate: 0.004, weight_decay: 0.1, clip: 1, evaluations: 1}
    decoding: {drafts: 96}

  smd-glmp-plus-no-feedback:
    domain: dialogue
    data: smd
    label: glmp-plus-no-feedback
    seeds: [1, 2, 3]
    model: {name: glmp-plus, width: 96, global_pointer: true, dropout: 0.25, label_smoothing: 0.1, copy_feedback: false}
    training: {epochs: 13, batch_size: 32, optimiser: soap, learning_rate: 0.004, weight_decay: 0.1, clip: 1, evaluations: 1}
    decoding: {drafts: 96}

  smd-glmp-plus-no-rounds:
    domain: dialogue
    data: smd
    label: glmp-plus-no-rounds
    seeds: [1]
    model: {name: glmp-plus, width: 96, global_pointer: true, dropout: 0.25, label_smoothing: 0.1, rounds: 0}
    training: {epochs: 13, batch_size: 32, optimiser: soap, learning_rate: 0.004, weight_decay: 0.1, clip: 1, evaluations: 1}
    decoding: {drafts: 96}

  smd-glmp-plus-no-reply-flags:
    domain: dialogue
    data: smd
    label: glmp-plus-no-reply-flags
    seeds: [1, 2, 3]
    model: {name: glmp-plus, width: 96, global_pointer: true, dropout: 0.25, label_smoothing: 0.1, reply_flags: false}
    training: {epochs: 13, batch_size: 32, optimiser: soap, learning_rate: 0.004, weight_decay: 0.1, clip: 1, evaluations: 1}
    decoding: {drafts: 96}

  smd-glmp-plus-no-match-flags:
    domain: dialogue
    data: smd
    label: glmp-plus-no-match-flags
    seeds: [1]
    model: {name: glmp-plus, width: 96, global_pointer: true, dropout: 0.25, label_smoothing: 0.1, match_flags: false}
    training: {epochs: 13, batch_size: 32, optimiser: soap, learning_rate: 0.004, weight_decay: 0.1, clip: 1, evaluations: 1}
    decoding: {drafts: 96}

  smd-glmp-plus-no-smoothing:
    domain: dialogue
    data: smd
    label: glmp-plus-no-smoothing
    seeds: [1, 2, 3]
    model: {name: glmp-plus, width: 96, global_pointer: true, dropout: 0.25}
    training: {epochs: 13, batch_size: 32, optimiser: soap, learning_rate: 0.004, weight_decay: 0.1, clip: 1, evaluations: 1}
    decoding: {drafts: 96}
