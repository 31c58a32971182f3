# The stages of every profile. Each folder of profiles/ links to this file, beside a params.yaml of its own.
# PYTHONPATH makes each copy of the project, such as an experiment's, run its own source.
stages:
  download:
    cmd: PYTHONPATH=${root}/src python ${root}/stages/download.py
    deps:
      - ${root}/src/pointerlab/sources.csv
      - ${root}/src/pointerlab/pipeline/sources.py
    params:
      - data
    outs:
      - ${root}/artifacts/${profile}/downloads:
          persist: true

  preprocess:
    foreach: ${data}
    do:
      cmd: PYTHONPATH=${root}/src python ${root}/stages/preprocess.py ${key}
      deps:
        - ${root}/artifacts/${profile}/downloads
        - ${root}/src/pointerlab/dialogue
        - ${root}/src/pointerlab/geometry
        - ${root}/src/pointerlab/pipeline/params.py
        - ${root}/src/pointerlab/pipeline/preprocess.py
      params:
        - data.${key}
      outs:
        - ${root}/artifacts/${profile}/data/${key}

  train:
    foreach: ${runs}
    do:
      cmd: PYTHONPATH=${root}/src python ${root}/stages/train.py ${key}
      deps:
        - ${root}/artifacts/${profile}/data/${item.data}
        - ${root}/src/pointerlab/${item.domain}
        - ${root}/src/pointerlab/kernels
        - ${root}/src/pointerlab/training
        - ${root}/src/pointerlab/pipeline/${item.domain}.py
        - ${root}/src/pointerlab/pipeline/train.py
      params:
        - data.${item.data}
        - runs.${key}.seeds
        - runs.${key}.model
        - runs.${key}.training
      outs:
        - ${root}/artifacts/${profile}/models/${key}

  evaluate:
    foreach: ${runs}
    do:
      cmd: PYTHONPATH=${root}/src python ${root}/stages/evaluate.py ${key}
      deps:
        - ${root}/artifacts/${profile}/data/${item.data}
        - ${root}/artifacts/${profile}/models/${key}
        - ${root}/src/pointerlab/${item.domain}
        - ${root}/src/pointerlab/pipeline/evaluate.py
      params:
        - runs.${key}
      # Committed files persist, so that a stage which fails leaves the earlier result in place.
      outs:
        - ${root}/artifacts/${profile}/predictions/${key}
        - ${root}/reports/${profile}/runs/${key}.json:
            cache: false
            persist: true
        - ${root}/reports/${profile}/details/${key}.npz:
            cache: false
            persist: true
      plots:
        - ${root}/reports/${profile}/curves/${key}-loss.csv:
            cache: false
            persist: true
            x: step
            y: loss
        - ${root}/reports/${profile}/curves/${key}-dev.csv:
            cache: false
            persist: true
            x: step
            y: merit

  solve:
    foreach: ${solvers}
    do:
      cmd: PYTHONPATH=${root}/src python ${root}/stages/solve.py ${key}
      deps:
        - ${root}/artifacts/${profile}/data/${item.data}
        - ${root}/src/pointerlab/geometry
        - ${root}/src/pointerlab/pipeline/solve.py
      params:
        - solvers.${key}
      outs:
        - ${root}/artifacts/${profile}/predictions/${key}
        - ${root}/reports/${profile}/runs/${key}.json:
            cache: false
            persist: true
        - ${root}/reports/${profile}/details/${key}.npz:
            cache: false
            persist: true

  bundle:
    foreach: ${bundled}
    do:
      cmd: PYTHONPATH=${root}/src python ${root}/stages/bundle.py ${key}
      deps:
        - ${root}/artifacts/${profile}/models/${item}
      outs:
        - ${root}/src/pointerlab/bundled/${key}:
            cache: false
            persist: true

  report:
    cmd: PYTHONPATH=${root}/src python ${root}/stages/report.py
    deps:
      - ${root}/reports/${profile}/runs
      - ${root}/reports/${profile}/details
      - ${root}/src/pointerlab/reporting
      - params.yaml
    outs:
      - ${root}/reports/${profile}/results.csv:
          cache: false
          persist: true
      - ${root}/reports/${profile}/tables.md:
          cache: false
          persist: true
      - ${root}/reports/${profile}/tables.tex:
          cache: false
          persist: true
      - ${root}/reports/${profile}/README.md:
          cache: false
          persist: true
      - ${root}/reports/${profile}/index.html:
          cache: false
          persist: true
    metrics:
      - ${root}/reports/${profile}/metrics.json:
          cache: false
          persist: true

  check:
    cmd: PYTHONPATH=${root}/src python ${root}/stages/check.py
    deps:
      - ${root}/reports/${profile}
      - params.yaml
