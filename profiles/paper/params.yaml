# The paper profile: every cell of both papers that a program can produce.
profile: paper
root: ../..
published: all
headlines: [babi1-glmp-k1, smd-glmp-k3, delaunay5-ptrnet, tsp10-ptrnet]

# These have no trace to replay. Take a run off the list when it has been run again.
outdated:
  [babi1-glmp-k1, babi1-glmp-k3, babi1-glmp-k6, babi1-glmp-k1-no-h, babi1-glmp-k1-no-g, babi1-s2s-attn,
   babi1-ptr-unk, babi1-mem2seq, babi1-mn, babi1-gmn, babi1-qrn, babi2-glmp-k1, babi2-glmp-k3, babi2-glmp-k6,
   babi2-glmp-k1-no-h, babi2-glmp-k1-no-g, babi2-s2s-attn, babi2-ptr-unk, babi2-mem2seq, babi2-mn, babi2-gmn,
   babi2-qrn, babi3-glmp-k1, babi3-glmp-k3, babi3-glmp-k6, babi3-glmp-k1-no-h, babi3-glmp-k1-no-g, babi3-s2s-attn,
   babi3-ptr-unk, babi3-mem2seq, babi3-mn, babi3-gmn, babi3-qrn, babi4-glmp-k1, babi4-glmp-k3, babi4-glmp-k6,
   babi4-glmp-k1-no-h, babi4-glmp-k1-no-g, babi4-s2s-attn, babi4-ptr-unk, babi4-mem2seq, babi4-mn, babi4-gmn,
   babi4-qrn, babi5-glmp-k1, babi5-glmp-k3, babi5-glmp-k6, babi5-glmp-k1-no-h, babi5-glmp-k1-no-g, babi5-s2s-attn,
   babi5-ptr-unk, babi5-mem2seq, babi5-mn, babi5-gmn, babi5-qrn, smd-glmp-k1, smd-glmp-k3, smd-glmp-k6,
   smd-glmp-k1-no-h, smd-glmp-k1-no-g, smd-s2s, smd-s2s-attn, smd-ptr-unk, smd-mem2seq, hull50-ptrnet,
   hull5-50-ptrnet, delaunay5-ptrnet, delaunay10-ptrnet, delaunay50-ptrnet, tsp5-ptrnet, tsp10-ptrnet,
   tsp5-20-ptrnet, tsp50-a1-ptrnet, tsp50-a3-ptrnet, hull5-lstm, hull10-lstm, hull50-lstm, hull50-lstm-attn,
   tsp-optimal, tsp-a1, tsp-a2, tsp-a3]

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

bundled: {}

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
