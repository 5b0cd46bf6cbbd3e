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
    metric: "IO time (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m1-sum-lex_aware
    metric: "IO time (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m1-sum-function
    metric: "IO time (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m1-min-execution
    metric: "IO time (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m1-min-lex_aware
    metric: "IO time (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m1-min-function
    metric: "IO time (sec)"
    scope: function
    formula: $$
    combine: min
  - &m1-max-execution
    metric: "IO time (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m1-max-lex_aware
    metric: "IO time (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m1-max-function
    metric: "IO time (sec)"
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
  - name: "IO time (sec)"
    description: "IO time (sec)"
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
