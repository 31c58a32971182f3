# The paper profile: the runs that are too long for core. Its tables list every published cell.
profile: paper
root: ../..
published: all

data:
  babi5: {source: babi, task: 5}
  hull50: {source: points, problem: hull, n: 50}

runs:
  babi5-glmp-k1:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3, unknown_rate: 0.3}
    training: {epochs: 36, batch_size: 32, learning_rate: 0.006, weight_decay: 0.05, evaluations: 6}
    decoding: {record: false}

  hull50-ptrnet:
    domain: geometry
    data: hull50
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 64}
    training: {epochs: 7, batch_size: 256, optimiser: muon, learning_rate: 0.01, weight_decay: 0.03, clip: 2, evaluations: 10}
    decoding: {beam: 8}
