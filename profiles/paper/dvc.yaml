# The stages of every profile; docs/architecture.md draws them. Each folder of profiles/ has a copy of this
# file beside a params.yaml of its own, because DVC cannot read a link in a git revision.
vars:
  # DVC can loop over the runs, but not over each run's seeds. The stage `seeds` keeps this list up to date.
  - further_seeds:
      smd-glmp-k1-2: {run: smd-glmp-k1, seed: 2, data: smd}
      smd-glmp-k1-3: {run: smd-glmp-k1, seed: 3, data: smd}
      smd-glmp-k3-2: {run: smd-glmp-k3, seed: 2, data: smd}
      smd-glmp-k3-3: {run: smd-glmp-k3, seed: 3, data: smd}
      smd-glmp-k6-2: {run: smd-glmp-k6, seed: 2, data: smd}
      smd-glmp-k6-3: {run: smd-glmp-k6, seed: 3, data: smd}
      smd-glmp-k1-no-h-2: {run: smd-glmp-k1-no-h, seed: 2, data: smd}
      smd-glmp-k1-no-h-3: {run: smd-glmp-k1-no-h, seed: 3, data: smd}
      smd-glmp-k1-no-g-2: {run: smd-glmp-k1-no-g, seed: 2, data: smd}
      smd-glmp-k1-no-g-3: {run: smd-glmp-k1-no-g, seed: 3, data: smd}

stages:
  seeds:
    cmd: python ${root}/stages/run.py seeds
    deps:
      - params.yaml
    outs:
      - ${root}/artifacts/${profile}/seeds.txt

  # It lists the source files that can change each stage's output. A stage depends on its own list.
  code:
    cmd: python ${root}/stages/run.py code
    deps:
      - params.yaml
      - ${root}/artifacts/${profile}/seeds.txt
      - ${root}/src/pointerlab/common
      - ${root}/src/pointerlab/dialogue
      - ${root}/src/pointerlab/geometry
      - ${root}/src/pointerlab/kernels
      - ${root}/src/pointerlab/pipeline
      - ${root}/src/pointerlab/reporting
      - ${root}/src/pointerlab/training
    outs:
      - ${root}/artifacts/${profile}/code

  download:
    cmd: python ${root}/stages/run.py download
    deps:
      - ${root}/artifacts/${profile}/code/download.txt
    outs:
      - ${root}/artifacts/${profile}/downloads: {persist: true}

  preprocess:
    foreach: ${data}
    do:
      cmd: python ${root}/stages/run.py preprocess ${key}
      deps:
        - ${root}/artifacts/${profile}/code/preprocess/${key}.txt
        - ${root}/artifacts/${profile}/downloads
      params:
        - data.${key}
      outs:
        - ${root}/artifacts/${profile}/data/${key}

  # These two take each run's first seed.
  train:
    foreach: ${runs}
    do:
      cmd: python ${root}/stages/run.py train ${key} ${item.seeds[0]}
      deps:
        - ${root}/artifacts/${profile}/code/train/${key}.txt
        - ${root}/artifacts/${profile}/data/${item.data}
      params:
        - data.${item.data}
        - runs.${key}.model
        - runs.${key}.training
      outs:
        - ${root}/artifacts/${profile}/models/${key}/seed${item.seeds[0]}
        - ${root}/artifacts/${profile}/models/${key}/seed${item.seeds[0]}.json

  evaluate:
    foreach: ${runs}
    do:
      cmd: python ${root}/stages/run.py evaluate ${key} ${item.seeds[0]}
      deps:
        - ${root}/artifacts/${profile}/code/evaluate/${key}.txt
        - ${root}/artifacts/${profile}/data/${item.data}
        - ${root}/artifacts/${profile}/models/${key}/seed${item.seeds[0]}
        - ${root}/artifacts/${profile}/models/${key}/seed${item.seeds[0]}.json
      params:
        - runs.${key}.decoding
      outs:
        - ${root}/artifacts/${profile}/predictions/${key}/seed${item.seeds[0]}

  # These two take each further seed.
  train-seed:
    foreach: ${further_seeds}
    do:
      cmd: python ${root}/stages/run.py train ${item.run} ${item.seed}
      deps:
        - ${root}/artifacts/${profile}/code/train/${item.run}.txt
        - ${root}/artifacts/${profile}/data/${item.data}
      params:
        - data.${item.data}
        - runs.${item.run}.model
        - runs.${item.run}.training
      outs:
        - ${root}/artifacts/${profile}/models/${item.run}/seed${item.seed}
        - ${root}/artifacts/${profile}/models/${item.run}/seed${item.seed}.json

  evaluate-seed:
    foreach: ${further_seeds}
    do:
      cmd: python ${root}/stages/run.py evaluate ${item.run} ${item.seed}
      deps:
        - ${root}/artifacts/${profile}/code/evaluate/${item.run}.txt
        - ${root}/artifacts/${profile}/data/${item.data}
        - ${root}/artifacts/${profile}/models/${item.run}/seed${item.seed}
        - ${root}/artifacts/${profile}/models/${item.run}/seed${item.seed}.json
      params:
        - runs.${item.run}.decoding
      outs:
        - ${root}/artifacts/${profile}/predictions/${item.run}/seed${item.seed}

  # Committed files persist, so that a stage which fails leaves the earlier result in place.
  record:
    foreach: ${runs}
    do:
      cmd: python ${root}/stages/run.py record ${key}
      deps:
        - ${root}/artifacts/${profile}/code/record/${key}.txt
        - ${root}/artifacts/${profile}/predictions/${key}
      params:
        - runs.${key}
      outs:
        - ${root}/reports/${profile}/runs/${key}.json: {cache: false, persist: true}
        - ${root}/reports/${profile}/details/${key}.npz: {cache: false, persist: true}
      plots:
        - ${root}/reports/${profile}/curves/${key}-loss.csv: {cache: false, persist: true, x: step, y: loss}
        - ${root}/reports/${profile}/curves/${key}-dev.csv: {cache: false, persist: true, x: step, y: merit}

  solve:
    foreach: ${solvers}
    do:
      cmd:
        - python ${root}/stages/run.py solve ${key}
        - python ${root}/stages/run.py record ${key}
      deps:
        - ${root}/artifacts/${profile}/code/record/${key}.txt
        - ${root}/artifacts/${profile}/data/${item.data}
      params:
        - data.${item.data}
        - solvers.${key}
      outs:
        - ${root}/artifacts/${profile}/predictions/${key}
        - ${root}/reports/${profile}/runs/${key}.json: {cache: false, persist: true}
        - ${root}/reports/${profile}/details/${key}.npz: {cache: false, persist: true}

  bundle:
    foreach: ${bundled}
    do:
      cmd: python ${root}/stages/run.py bundle ${key}
      deps:
        - ${root}/artifacts/${profile}/models/${item}
      outs:
        - ${root}/src/pointerlab/bundled/${key}: {cache: false, persist: true}

  report:
    cmd: python ${root}/stages/run.py report
    deps:
      - params.yaml
      - ${root}/artifacts/${profile}/code/report.txt
      - ${root}/reports/${profile}/runs
      - ${root}/reports/${profile}/details
    outs:
      - ${root}/reports/${profile}/results.csv: {cache: false, persist: true}
      - ${root}/reports/${profile}/tables.md: {cache: false, persist: true}
      - ${root}/reports/${profile}/tables.tex: {cache: false, persist: true}
      - ${root}/reports/${profile}/README.md: {cache: false, persist: true}
      - ${root}/reports/${profile}/index.html: {cache: false, persist: true}
    metrics:
      - ${root}/reports/${profile}/metrics.json: {cache: false, persist: true}

  check:
    cmd: python ${root}/stages/run.py check
    deps:
      - ${root}/reports/${profile}/results.csv
    always_changed: true
