version: 0
inputs:
  - &m0-sum-execution
    metric: "CPUTIME (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m0-sum-lex_aware
    metric: "CPUTIME (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m0-sum-function
    metric: "CPUTIME (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m0-min-execution
    metric: "CPUTIME (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m0-min-lex_aware
    metric: "CPUTIME (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m0-min-function
    metric: "CPUTIME (sec)"
    scope: function
    formula: $$
    combine: min
  - &m0-max-execution
    metric: "CPUTIME (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m0-max-lex_aware
    metric: "CPUTIME (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m0-max-function
    metric: "CPUTIME (sec)"
    scope: function
    formula: $$
    combine: max
  - &m1-sum-execution
    metric: "System time (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m1-sum-lex_aware
    metric: "System time (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m1-sum-function
    metric: "System time (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m1-min-execution
    metric: "System time (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m1-min-lex_aware
    metric: "System time (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m1-min-function
    metric: "System time (sec)"
    scope: function
    formula: $$
    combine: min
  - &m1-max-execution
    metric: "System time (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m1-max-lex_aware
    metric: "System time (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m1-max-function
    metric: "System time (sec)"
    scope: function
    formula: $$
    combine: max
  - &m2-sum-execution
    metric: "GIL wait (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m2-sum-lex_aware
    metric: "GIL wait (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m2-sum-function
    metric: "GIL wait (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m2-min-execution
    metric: "GIL wait (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m2-min-lex_aware
    metric: "GIL wait (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m2-min-function
    metric: "GIL wait (sec)"
    scope: function
    formula: $$
    combine: min
  - &m2-max-execution
    metric: "GIL wait (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m2-max-lex_aware
    metric: "GIL wait (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m2-max-function
    metric: "GIL wait (sec)"
    scope: function
    formula: $$
    combine: max
  - &m3-sum-execution
    metric: "GIL blame (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m3-sum-lex_aware
    metric: "GIL blame (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m3-sum-function
    metric: "GIL blame (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m3-min-execution
    metric: "GIL blame (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m3-min-lex_aware
    metric: "GIL blame (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m3-min-function
    metric: "GIL blame (sec)"
    scope: function
    formula: $$
    combine: min
  - &m3-max-execution
    metric: "GIL blame (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m3-max-lex_aware
    metric: "GIL blame (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m3-max-function
    metric: "GIL blame (sec)"
    scope: function
    formula: $$
    combine: max
  - &m4-sum-execution
    metric: "MPI calls"
    scope: execution
    formula: $$
    combine: sum
  - &m4-sum-lex_aware
    metric: "MPI calls"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m4-sum-function
    metric: "MPI calls"
    scope: function
    formula: $$
    combine: sum
  - &m4-min-execution
    metric: "MPI calls"
    scope: execution
    formula: $$
    combine: min
  - &m4-min-lex_aware
    metric: "MPI calls"
    scope: lex_aware
    formula: $$
    combine: min
  - &m4-min-function
    metric: "MPI calls"
    scope: function
    formula: $$
    combine: min
  - &m4-max-execution
    metric: "MPI calls"
    scope: execution
    formula: $$
    combine: max
  - &m4-max-lex_aware
    metric: "MPI calls"
    scope: lex_aware
    formula: $$
    combine: max
  - &m4-max-function
    metric: "MPI calls"
    scope: function
    formula: $$
    combine: max
  - &m5-sum-execution
    metric: "MPI time (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m5-sum-lex_aware
    metric: "MPI time (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m5-sum-function
    metric: "MPI time (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m5-min-execution
    metric: "MPI time (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m5-min-lex_aware
    metric: "MPI time (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m5-min-function
    metric: "MPI time (sec)"
    scope: function
    formula: $$
    combine: min
  - &m5-max-execution
    metric: "MPI time (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m5-max-lex_aware
    metric: "MPI time (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m5-max-function
    metric: "MPI time (sec)"
    scope: function
    formula: $$
    combine: max
  - &m6-sum-execution
    metric: "MPI bytes sent"
    scope: execution
    formula: $$
    combine: sum
  - &m6-sum-lex_aware
    metric: "MPI bytes sent"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m6-sum-function
    metric: "MPI bytes sent"
    scope: function
    formula: $$
    combine: sum
  - &m6-min-execution
    metric: "MPI bytes sent"
    scope: execution
    formula: $$
    combine: min
  - &m6-min-lex_aware
    metric: "MPI bytes sent"
    scope: lex_aware
    formula: $$
    combine: min
  - &m6-min-function
    metric: "MPI bytes sent"
    scope: function
    formula: $$
    combine: min
  - &m6-max-execution
    metric: "MPI bytes sent"
    scope: execution
    formula: $$
    combine: max
  - &m6-max-lex_aware
    metric: "MPI bytes sent"
    scope: lex_aware
    formula: $$
    combine: max
  - &m6-max-function
    metric: "MPI bytes sent"
    scope: function
    formula: $$
    combine: max
roots:
  - name: "CPUTIME (sec)"
    description: "CPUTIME (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m0-sum-execution
          exclusive:
            custom: *m0-sum-lex_aware
            standard: *m0-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m0-min-execution
          exclusive:
            custom: *m0-min-lex_aware
            standard: *m0-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m0-max-execution
          exclusive:
            custom: *m0-max-lex_aware
            standard: *m0-max-function
  - name: "System time (sec)"
    description: "System time (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m1-sum-execution
          exclusive:
            custom: *m1-sum-lex_aware
            standard: *m1-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m1-min-execution
          exclusive:
            custom: *m1-min-lex_aware
            standard: *m1-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m1-max-execution
          exclusive:
            custom: *m1-max-lex_aware
            standard: *m1-max-function
  - name: "GIL wait (sec)"
    description: "GIL wait (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m2-sum-execution
          exclusive:
            custom: *m2-sum-lex_aware
            standard: *m2-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m2-min-execution
          exclusive:
            custom: *m2-min-lex_aware
            standard: *m2-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m2-max-execution
          exclusive:
            custom: *m2-max-lex_aware
            standard: *m2-max-function
  - name: "GIL blame (sec)"
    description: "GIL blame (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m3-sum-execution
          exclusive:
            custom: *m3-sum-lex_aware
            standard: *m3-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m3-min-execution
          exclusive:
            custom: *m3-min-lex_aware
            standard: *m3-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m3-max-execution
          exclusive:
            custom: *m3-max-lex_aware
            standard: *m3-max-function
  - name: "MPI calls"
    description: "MPI calls"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m4-sum-execution
          exclusive:
            custom: *m4-sum-lex_aware
            standard: *m4-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m4-min-execution
          exclusive:
            custom: *m4-min-lex_aware
            standard: *m4-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m4-max-execution
          exclusive:
            custom: *m4-max-lex_aware
            standard: *m4-max-function
  - name: "MPI time (sec)"
    description: "MPI time (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m5-sum-execution
          exclusive:
            custom: *m5-sum-lex_aware
            standard: *m5-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m5-min-execution
          exclusive:
            custom: *m5-min-lex_aware
            standard: *m5-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m5-max-execution
          exclusive:
            custom: *m5-max-lex_aware
            standard: *m5-max-function
  - name: "MPI bytes sent"
    description: "MPI bytes sent"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m6-sum-execution
          exclusive:
            custom: *m6-sum-lex_aware
            standard: *m6-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m6-min-execution
          exclusive:
            custom: *m6-min-lex_aware
            standard: *m6-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m6-max-execution
          exclusive:
            custom: *m6-max-lex_aware
            standard: *m6-max-function
