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
  restaurants: {source: simulator, train: 1000, dev: 100, test: 500}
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

solvers:
  tsp-optimal: {data: tsp5-20, algorithm: optimal, sizes: [5, 10, 20]}
  tsp-a1: {data: tsp5-20, algorithm: a1}
  tsp-a2: {data: tsp5-20, algorithm: a2}
  tsp-a3: {data: tsp5-20, algorithm: a3}

bundled: {babi5: babi5-glmp-plus, smd: smd-glmp-plus, hull: hull-plus, delaunay: delaunay-plus, tsp: tsp-plus}

causes:
  hull/*/ptrnet/*/area: >-
    Over 1% of the outputs are no simple polygon; the next column says how many. In those that we read on dev, the
    model starts at an inner point, walks the whole hull and stops on its second point, which leaves a tail. The first
    step is the hard one: it must name the lowest-numbered point of the hull before any other is known. A wider
    attention helped a little, and a wider beam did not.
  hull/*/lstm*/*/area: >-
    Over 1% of this baseline's outputs are no simple polygon. Its short training passed the paper's accuracy, and a longer one has not been made.
  tsp/n[345]0/ptrnet/5-20/*: >-
    The model does not carry over so far beyond the 20 cities that it learned on. On dev, a beam of 256 took off only 1
    to 5 points of gap. In short trials, more weight decay and torch's own start of the gates both made it worse.
  babi[12]/oov/mem2seq/*: >-
    A slot has no word position, so two unseen words in one utterance look the same. On renamed dev, that is behind
    every error on task 2, and 7 in 10 come from such dialogues on task 1. No masking rate from 0.05 to 0.4 closed the gap.
  babi2/oov/glmp-k1-no-h/*: >-
    On renamed dev, every error is an api_call with the wrong unseen word, in a dialogue that has two of them in one
    utterance. Without H, only their positions tell them apart, and those vary.
  babi3/*/glmp*/*: >-
    On dev, with one hop, every error is a proposal after the first. Test restaurants are unseen, so the model cannot look
    up the rating of the one just refused, and it often skips or repeats a rating. Masking rates from 0.1 to 0.8, other
    dropout rates, more hops and the optimiser SOAP did no better.
  babi3/*/mem2seq/*: >-
    On dev, 3 errors in 4 come where a restaurant is to be proposed, and most name the wrong one: test restaurants are
    unseen and look alike. Dev accuracy levelled off over the last third of 24 epochs.
  babi3/*/ptr-unk/*: >-
    Its response accuracy matches, so it makes as few errors, but they are spread over more dialogues. A longer run with
    SOAP did no better on dev.
  babi4/test/mn/*: >-
    The test's restaurants are not in the training vocabulary, so every candidate that names one looks the same, and
    57.2 is the most that it can get. The other models that cannot copy stop there too.
  smd/test/s2s*/*: >-
    It cannot copy, and at width 64 it learns few of the KB's values. The weather KBs, of about 500 words, are the
    longest inputs. A wider or deeper model has not been run.
  babi5/*/ptr-unk/*: >-
    It is taught to point to every entity that it has read, so it must find the best-rated restaurant in the text. A
    model that generates can recall it from training, as s2s-attn does. Pointing gains on OOV instead.
  tsp/n50/ptrnet/50-a1/*: >-
    Its teacher's tours average 6.37, so it must copy them almost perfectly. Its dev gap was still falling after 2.8 epochs
    at width 192, and a longer run has not been made.
  babi5/oov/glmp-k6/*: >-
    On renamed dev, nearly every error proposes the wrong one of several unseen restaurants, which look alike to the model.
    One such reply spoils a dialogue. Going from 18 epochs to 32 added one point on dev.

runs:
  babi1-glmp-k1:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi1-glmp-k3:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: glmp, hops: 3, width: 64, embedding_scale: 0.3}
    training: {epochs: 20, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi1-glmp-k6:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: glmp, hops: 6, width: 64, embedding_scale: 0.3}
    training: {epochs: 20, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi1-glmp-k1-no-h:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: glmp, hops: 1, write_states: false, width: 64, embedding_scale: 0.3}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi1-glmp-k1-no-g:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: glmp, hops: 1, global_pointer: false, width: 64, embedding_scale: 0.3}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi1-s2s-attn:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: s2s-attn, width: 64, dropout: 0.0, unknown_rate: 0.02}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi1-ptr-unk:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: ptr-unk, width: 64, unknown_rate: 0.1}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi1-mem2seq:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: mem2seq, hops: 6, width: 64, unknown_rate: 0.2}
    training: {epochs: 16, batch_size: 32, learning_rate: 0.005, weight_decay: 0.05, evaluations: 8}
    decoding: {}

  babi1-mn:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: mn, width: 128, unknown_rate: 0.02}
    training: {epochs: 15, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi1-gmn:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: gmn, width: 128, unknown_rate: 0.02}
    training: {epochs: 15, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi1-qrn:
    domain: dialogue
    data: babi1
    seeds: [1]
    model: {name: qrn, width: 64, unknown_rate: 0.02}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.008, evaluations: 4}
    decoding: {}

  babi2-glmp-k1:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi2-glmp-k3:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: glmp, hops: 3, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi2-glmp-k6:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: glmp, hops: 6, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi2-glmp-k1-no-h:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: glmp, hops: 1, write_states: false, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi2-glmp-k1-no-g:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: glmp, hops: 1, global_pointer: false, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi2-s2s-attn:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: s2s-attn, width: 64, dropout: 0.0, unknown_rate: 0.02}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi2-ptr-unk:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: ptr-unk, width: 64, unknown_rate: 0.1}
    training: {epochs: 6, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi2-mem2seq:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: mem2seq, hops: 6, width: 64, unknown_rate: 0.2}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.005, weight_decay: 0.05, evaluations: 8}
    decoding: {}

  babi2-mn:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: mn, width: 128, unknown_rate: 0.02}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi2-gmn:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: gmn, width: 128, unknown_rate: 0.02}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi2-qrn:
    domain: dialogue
    data: babi2
    seeds: [1]
    model: {name: qrn, width: 64, unknown_rate: 0.02}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.008, evaluations: 4}
    decoding: {}

  babi3-glmp-k1:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 28, batch_size: 32, learning_rate: 0.006, weight_decay: 0.1, evaluations: 3}
    decoding: {}

  babi3-glmp-k3:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: glmp, hops: 3, width: 64, embedding_scale: 0.3, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 28, batch_size: 32, learning_rate: 0.006, weight_decay: 0.1, evaluations: 3}
    decoding: {}

  babi3-glmp-k6:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: glmp, hops: 6, width: 64, embedding_scale: 0.3, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 20, batch_size: 32, learning_rate: 0.006, weight_decay: 0.1, evaluations: 3}
    decoding: {}

  babi3-glmp-k1-no-h:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: glmp, hops: 1, write_states: false, width: 64, embedding_scale: 0.3, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 28, batch_size: 32, learning_rate: 0.006, weight_decay: 0.1, evaluations: 3}
    decoding: {}

  babi3-glmp-k1-no-g:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: glmp, hops: 1, global_pointer: false, width: 64, embedding_scale: 0.3, dropout: 0.1, unknown_rate: 0.5}
    training: {epochs: 28, batch_size: 32, learning_rate: 0.006, weight_decay: 0.1, evaluations: 3}
    decoding: {}

  babi3-s2s-attn:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: s2s-attn, width: 64, dropout: 0.0, unknown_rate: 0.02}
    training: {epochs: 12, batch_size: 32, optimiser: soap, learning_rate: 0.006, weight_decay: 0.05, clip: 1, evaluations: 6}
    decoding: {}

  babi3-ptr-unk:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: ptr-unk, width: 64, unknown_rate: 0.1}
    training: {epochs: 12, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi3-mem2seq:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: mem2seq, hops: 6, width: 64, unknown_rate: 0.2}
    training: {epochs: 24, batch_size: 32, optimiser: soap, learning_rate: 0.005, weight_decay: 0.05, clip: 1, evaluations: 8}
    decoding: {}

  babi3-mn:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: mn, width: 128, unknown_rate: 0.02}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi3-gmn:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: gmn, width: 128, unknown_rate: 0.02}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi3-qrn:
    domain: dialogue
    data: babi3
    seeds: [1]
    model: {name: qrn, width: 64, unknown_rate: 0.02}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.008, evaluations: 4}
    decoding: {}

  babi4-glmp-k1:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi4-glmp-k3:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: glmp, hops: 3, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi4-glmp-k6:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: glmp, hops: 6, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi4-glmp-k1-no-h:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: glmp, hops: 1, write_states: false, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi4-glmp-k1-no-g:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: glmp, hops: 1, global_pointer: false, width: 64, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.008, evaluations: 2}
    decoding: {}

  babi4-s2s-attn:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: s2s-attn, width: 64, dropout: 0.0, unknown_rate: 0.02}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi4-ptr-unk:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: ptr-unk, width: 64, unknown_rate: 0.1}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi4-mem2seq:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: mem2seq, hops: 6, width: 64, unknown_rate: 0.2}
    training: {epochs: 8, batch_size: 32, learning_rate: 0.005, weight_decay: 0.05, evaluations: 8}
    decoding: {}

  babi4-mn:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: mn, width: 128, unknown_rate: 0.02}
    training: {epochs: 4, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi4-gmn:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: gmn, width: 128, unknown_rate: 0.02}
    training: {epochs: 4, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi4-qrn:
    domain: dialogue
    data: babi4
    seeds: [1]
    model: {name: qrn, width: 64, unknown_rate: 0.02}
    training: {epochs: 4, batch_size: 32, learning_rate: 0.008, evaluations: 4}
    decoding: {}

  babi5-glmp-k1:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: glmp, hops: 1, width: 64, embedding_scale: 0.3, unknown_rate: 0.3}
    training: {epochs: 26, batch_size: 32, learning_rate: 0.006, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi5-glmp-k3:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: glmp, hops: 3, width: 64, embedding_scale: 0.3, unknown_rate: 0.3}
    training: {epochs: 26, batch_size: 32, learning_rate: 0.006, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi5-glmp-k6:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: glmp, hops: 6, width: 64, embedding_scale: 0.3, unknown_rate: 0.3}
    training: {epochs: 32, batch_size: 32, optimiser: soap, learning_rate: 0.005, weight_decay: 0.05, clip: 1, evaluations: 4}
    decoding: {}
    further_tests: [grounding, shuffled]

  babi5-glmp-k1-no-h:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: glmp, hops: 1, write_states: false, width: 64, embedding_scale: 0.3, unknown_rate: 0.3}
    training: {epochs: 26, batch_size: 32, learning_rate: 0.006, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi5-glmp-k1-no-g:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: glmp, hops: 1, global_pointer: false, width: 64, embedding_scale: 0.3, unknown_rate: 0.3}
    training: {epochs: 26, batch_size: 32, learning_rate: 0.006, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi5-s2s-attn:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: s2s-attn, width: 64, dropout: 0.0, unknown_rate: 0.02}
    training: {epochs: 12, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi5-ptr-unk:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: ptr-unk, width: 64, unknown_rate: 0.1}
    training: {epochs: 12, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  babi5-mem2seq:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: mem2seq, hops: 6, width: 64, unknown_rate: 0.2}
    training: {epochs: 16, batch_size: 32, optimiser: soap, learning_rate: 0.005, weight_decay: 0.05, clip: 1, evaluations: 8}
    decoding: {}

  babi5-mn:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: mn, width: 128, unknown_rate: 0.02}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi5-gmn:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: gmn, width: 128, unknown_rate: 0.02}
    training: {epochs: 10, batch_size: 32, learning_rate: 0.004, evaluations: 4}
    decoding: {}

  babi5-qrn:
    domain: dialogue
    data: babi5
    seeds: [1]
    model: {name: qrn, width: 64, unknown_rate: 0.02}
    training: {epochs: 12, batch_size: 32, learning_rate: 0.008, evaluations: 4}
    decoding: {}

  smd-glmp-k1:
    domain: dialogue
    data: smd
    seeds: [1, 2, 3]
    model: {name: glmp, hops: 1, width: 128, embedding_scale: 0.15, teacher_forcing: 0.8}
    training: {epochs: 24, batch_size: 32, learning_rate: 0.003, weight_decay: 0.1, evaluations: 4}
    decoding: {record: true}

  smd-glmp-k3:
    domain: dialogue
    data: smd
    seeds: [1, 2, 3]
    model: {name: glmp, hops: 3, width: 128, embedding_scale: 0.15, teacher_forcing: 0.8}
    training: {epochs: 28, batch_size: 32, learning_rate: 0.003, weight_decay: 0.1, evaluations: 4}
    decoding: {record: true}

  smd-glmp-k6:
    domain: dialogue
    data: smd
    seeds: [1, 2, 3]
    model: {name: glmp, hops: 6, width: 128, embedding_scale: 0.15, teacher_forcing: 0.8}
    training: {epochs: 15, batch_size: 32, learning_rate: 0.003, weight_decay: 0.1, evaluations: 4}
    decoding: {record: true}

  smd-glmp-k1-no-h:
    domain: dialogue
    data: smd
    seeds: [1, 2, 3]
    model: {name: glmp, hops: 1, write_states: false, width: 128, embedding_scale: 0.15, teacher_forcing: 0.8}
    training: {epochs: 24, batch_size: 32, learning_rate: 0.003, weight_decay: 0.1, evaluations: 4}
    decoding: {record: true}

  smd-glmp-k1-no-g:
    domain: dialogue
    data: smd
    seeds: [1, 2, 3]
    model: {name: glmp, hops: 1, global_pointer: false, width: 128, embedding_scale: 0.15, teacher_forcing: 0.8}
    training: {epochs: 24, batch_size: 32, learning_rate: 0.003, weight_decay: 0.1, evaluations: 4}
    decoding: {record: true}

  smd-s2s:
    domain: dialogue
    data: smd
    seeds: [1]
    model: {name: s2s, width: 64, dropout: 0.2}
    training: {epochs: 22, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  smd-s2s-attn:
    domain: dialogue
    data: smd
    seeds: [1]
    model: {name: s2s-attn, width: 64, dropout: 0.15}
    training: {epochs: 30, batch_size: 32, learning_rate: 0.012, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  smd-ptr-unk:
    domain: dialogue
    data: smd
    seeds: [1]
    model: {name: ptr-unk, width: 64, dropout: 0.2, unknown_rate: 0.05}
    training: {epochs: 12, batch_size: 32, learning_rate: 0.01, weight_decay: 0.05, evaluations: 3}
    decoding: {}

  smd-mem2seq:
    domain: dialogue
    data: smd
    seeds: [1]
    model: {name: mem2seq, hops: 3, width: 128}
    training: {epochs: 14, batch_size: 32, learning_rate: 0.003, weight_decay: 0.1, evaluations: 4}
    decoding: {}

  hull50-ptrnet:
    domain: geometry
    data: hull50
    seeds: [1]
    model: {name: ptrnet, width: 128, attention: 256, gate_spread: 1}
    training: {epochs: 3, batch_size: 256, optimiser: soap, learning_rate: 0.008, weight_decay: 0.005, clip: 2}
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
    model: {name: ptrnet, width: 192, attention: 128, gate_spread: 1}
    training: {epochs: 2.5, batch_size: 64, optimiser: soap, learning_rate: 0.006, weight_decay: 0.01, clip: 2}
    decoding: {beam: 32}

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
    training: {epochs: 4, batch_size: 256, optimiser: soap, learning_rate: 0.008, weight_decay: 0.02, clip: 2}
    decoding: {beam: 128}

  tsp50-a1-ptrnet:
    domain: geometry
    data: tsp50-a1
    seeds: [1]
    model: {name: ptrnet, width: 192, attention: 128, gate_spread: 1}
    training: {epochs: 2.8, batch_size: 128, optimiser: soap, learning_rate: 0.008, weight_decay: 0.02, clip: 2}
    decoding: {beam: 64}

  tsp50-a3-ptrnet:
    domain: geometry
    data: tsp50-a3
    seeds: [1]
    model: {name: ptrnet, width: 192, attention: 128, gate_spread: 1}
    training: {epochs: 2.8, batch_size: 128, optimiser: soap, learning_rate: 0.008, weight_decay: 0.02, clip: 2}
    decoding: {beam: 64}

  hull5-lstm:
    domain: geometry
    data: hull5
    seeds: [1]
    model: {name: lstm, width: 128, gate_spread: 1}
    training: {epochs: 1, batch_size: 256, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 2}
    decoding: {beam: 8}

  hull10-lstm:
    domain: geometry
    data: hull10
    seeds: [1]
    model: {name: lstm, width: 128, gate_spread: 1}
    training: {epochs: 1, batch_size: 256, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 2}
    decoding: {beam: 8}

  hull50-lstm:
    domain: geometry
    data: hull50
    seeds: [1]
    model: {name: lstm, width: 128, gate_spread: 1}
    training: {epochs: 0.3, batch_size: 128, optimiser: soap, learning_rate: 0.01, weight_decay: 0.01, clip: 2}
    decoding: {beam: 8}

  hull50-lstm-attn:
    domain: geometry
    data: hull50
    seeds: [1]
    model: {name: lstm-attn, width: 64, attention: 64, gate_spread: 1}
    training: {epochs: 0.5, batch_size: 128, optimiser: soap, learning_rate: 0.015, weight_decay: 0.005, clip: 2}
    decoding: {beam: 8}

  # Our own models, each followed by its ablations.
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
