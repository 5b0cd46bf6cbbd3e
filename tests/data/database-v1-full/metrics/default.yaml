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
    metric: "MPI calls"
    scope: execution
    formula: $$
    combine: sum
  - &m2-sum-lex_aware
    metric: "MPI calls"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m2-sum-function
    metric: "MPI calls"
    scope: function
    formula: $$
    combine: sum
  - &m2-min-execution
    metric: "MPI calls"
    scope: execution
    formula: $$
    combine: min
  - &m2-min-lex_aware
    metric: "MPI calls"
    scope: lex_aware
    formula: $$
    combine: min
  - &m2-min-function
    metric: "MPI calls"
    scope: function
    formula: $$
    combine: min
  - &m2-max-execution
    metric: "MPI calls"
    scope: execution
    formula: $$
    combine: max
  - &m2-max-lex_aware
    metric: "MPI calls"
    scope: lex_aware
    formula: $$
    combine: max
  - &m2-max-function
    metric: "MPI calls"
    scope: function
    formula: $$
    combine: max
  - &m3-sum-execution
    metric: "MPI time (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m3-sum-lex_aware
    metric: "MPI time (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m3-sum-function
    metric: "MPI time (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m3-min-execution
    metric: "MPI time (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m3-min-lex_aware
    metric: "MPI time (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m3-min-function
    metric: "MPI time (sec)"
    scope: function
    formula: $$
    combine: min
  - &m3-max-execution
    metric: "MPI time (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m3-max-lex_aware
    metric: "MPI time (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m3-max-function
    metric: "MPI time (sec)"
    scope: function
    formula: $$
    combine: max
  - &m4-sum-execution
    metric: "MPI bytes sent"
    scope: execution
    formula: $$
    combine: sum
  - &m4-sum-lex_aware
    metric: "MPI bytes sent"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m4-sum-function
    metric: "MPI bytes sent"
    scope: function
    formula: $$
    combine: sum
  - &m4-min-execution
    metric: "MPI bytes sent"
    scope: execution
    formula: $$
    combine: min
  - &m4-min-lex_aware
    metric: "MPI bytes sent"
    scope: lex_aware
    formula: $$
    combine: min
  - &m4-min-function
    metric: "MPI bytes sent"
    scope: function
    formula: $$
    combine: min
  - &m4-max-execution
    metric: "MPI bytes sent"
    scope: execution
    formula: $$
    combine: max
  - &m4-max-lex_aware
    metric: "MPI bytes sent"
    scope: lex_aware
    formula: $$
    combine: max
  - &m4-max-function
    metric: "MPI bytes sent"
    scope: function
    formula: $$
    combine: max
  - &m5-sum-execution
    metric: "IO bytes read"
    scope: execution
    formula: $$
    combine: sum
  - &m5-sum-lex_aware
    metric: "IO bytes read"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m5-sum-function
    metric: "IO bytes read"
    scope: function
    formula: $$
    combine: sum
  - &m5-min-execution
    metric: "IO bytes read"
    scope: execution
    formula: $$
    combine: min
  - &m5-min-lex_aware
    metric: "IO bytes read"
    scope: lex_aware
    formula: $$
    combine: min
  - &m5-min-function
    metric: "IO bytes read"
    scope: function
    formula: $$
    combine: min
  - &m5-max-execution
    metric: "IO bytes read"
    scope: execution
    formula: $$
    combine: max
  - &m5-max-lex_aware
    metric: "IO bytes read"
    scope: lex_aware
    formula: $$
    combine: max
  - &m5-max-function
    metric: "IO bytes read"
    scope: function
    formula: $$
    combine: max
  - &m6-sum-execution
    metric: "IO bytes written"
    scope: execution
    formula: $$
    combine: sum
  - &m6-sum-lex_aware
    metric: "IO bytes written"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m6-sum-function
    metric: "IO bytes written"
    scope: function
    formula: $$
    combine: sum
  - &m6-min-execution
    metric: "IO bytes written"
    scope: execution
    formula: $$
    combine: min
  - &m6-min-lex_aware
    metric: "IO bytes written"
    scope: lex_aware
    formula: $$
    combine: min
  - &m6-min-function
    metric: "IO bytes written"
    scope: function
    formula: $$
    combine: min
  - &m6-max-execution
    metric: "IO bytes written"
    scope: execution
    formula: $$
    combine: max
  - &m6-max-lex_aware
    metric: "IO bytes written"
    scope: lex_aware
    formula: $$
    combine: max
  - &m6-max-function
    metric: "IO bytes written"
    scope: function
    formula: $$
    combine: max
  - &m7-sum-execution
    metric: "IO time (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m7-sum-lex_aware
    metric: "IO time (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m7-sum-function
    metric: "IO time (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m7-min-execution
    metric: "IO time (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m7-min-lex_aware
    metric: "IO time (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m7-min-function
    metric: "IO time (sec)"
    scope: function
    formula: $$
    combine: min
  - &m7-max-execution
    metric: "IO time (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m7-max-lex_aware
    metric: "IO time (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m7-max-function
    metric: "IO time (sec)"
    scope: function
    formula: $$
    combine: max
  - &m8-sum-execution
    metric: "IO calls"
    scope: execution
    formula: $$
    combine: sum
  - &m8-sum-lex_aware
    metric: "IO calls"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m8-sum-function
    metric: "IO calls"
    scope: function
    formula: $$
    combine: sum
  - &m8-min-execution
    metric: "IO calls"
    scope: execution
    formula: $$
    combine: min
  - &m8-min-lex_aware
    metric: "IO calls"
    scope: lex_aware
    formula: $$
    combine: min
  - &m8-min-function
    metric: "IO calls"
    scope: function
    formula: $$
    combine: min
  - &m8-max-execution
    metric: "IO calls"
    scope: execution
    formula: $$
    combine: max
  - &m8-max-lex_aware
    metric: "IO calls"
    scope: lex_aware
    formula: $$
    combine: max
  - &m8-max-function
    metric: "IO calls"
    scope: function
    formula: $$
    combine: max
  - &m9-sum-execution
    metric: "Bytes allocated"
    scope: execution
    formula: $$
    combine: sum
  - &m9-sum-lex_aware
    metric: "Bytes allocated"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m9-sum-function
    metric: "Bytes allocated"
    scope: function
    formula: $$
    combine: sum
  - &m9-min-execution
    metric: "Bytes allocated"
    scope: execution
    formula: $$
    combine: min
  - &m9-min-lex_aware
    metric: "Bytes allocated"
    scope: lex_aware
    formula: $$
    combine: min
  - &m9-min-function
    metric: "Bytes allocated"
    scope: function
    formula: $$
    combine: min
  - &m9-max-execution
    metric: "Bytes allocated"
    scope: execution
    formula: $$
    combine: max
  - &m9-max-lex_aware
    metric: "Bytes allocated"
    scope: lex_aware
    formula: $$
    combine: max
  - &m9-max-function
    metric: "Bytes allocated"
    scope: function
    formula: $$
    combine: max
  - &m10-sum-execution
    metric: "Bytes leaked"
    scope: execution
    formula: $$
    combine: sum
  - &m10-sum-lex_aware
    metric: "Bytes leaked"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m10-sum-function
    metric: "Bytes leaked"
    scope: function
    formula: $$
    combine: sum
  - &m10-min-execution
    metric: "Bytes leaked"
    scope: execution
    formula: $$
    combine: min
  - &m10-min-lex_aware
    metric: "Bytes leaked"
    scope: lex_aware
    formula: $$
    combine: min
  - &m10-min-function
    metric: "Bytes leaked"
    scope: function
    formula: $$
    combine: min
  - &m10-max-execution
    metric: "Bytes leaked"
    scope: execution
    formula: $$
    combine: max
  - &m10-max-lex_aware
    metric: "Bytes leaked"
    scope: lex_aware
    formula: $$
    combine: max
  - &m10-max-function
    metric: "Bytes leaked"
    scope: function
    formula: $$
    combine: max
  - &m11-sum-execution
    metric: "Bytes at peak"
    scope: execution
    formula: $$
    combine: sum
  - &m11-sum-lex_aware
    metric: "Bytes at peak"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m11-sum-function
    metric: "Bytes at peak"
    scope: function
    formula: $$
    combine: sum
  - &m11-min-execution
    metric: "Bytes at peak"
    scope: execution
    formula: $$
    combine: min
  - &m11-min-lex_aware
    metric: "Bytes at peak"
    scope: lex_aware
    formula: $$
    combine: min
  - &m11-min-function
    metric: "Bytes at peak"
    scope: function
    formula: $$
    combine: min
  - &m11-max-execution
    metric: "Bytes at peak"
    scope: execution
    formula: $$
    combine: max
  - &m11-max-lex_aware
    metric: "Bytes at peak"
    scope: lex_aware
    formula: $$
    combine: max
  - &m11-max-function
    metric: "Bytes at peak"
    scope: function
    formula: $$
    combine: max
  - &m12-sum-execution
    metric: "Allocations"
    scope: execution
    formula: $$
    combine: sum
  - &m12-sum-lex_aware
    metric: "Allocations"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m12-sum-function
    metric: "Allocations"
    scope: function
    formula: $$
    combine: sum
  - &m12-min-execution
    metric: "Allocations"
    scope: execution
    formula: $$
    combine: min
  - &m12-min-lex_aware
    metric: "Allocations"
    scope: lex_aware
    formula: $$
    combine: min
  - &m12-min-function
    metric: "Allocations"
    scope: function
    formula: $$
    combine: min
  - &m12-max-execution
    metric: "Allocations"
    scope: execution
    formula: $$
    combine: max
  - &m12-max-lex_aware
    metric: "Allocations"
    scope: lex_aware
    formula: $$
    combine: max
  - &m12-max-function
    metric: "Allocations"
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
  - name: "MPI calls"
    description: "MPI calls"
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
  - name: "MPI time (sec)"
    description: "MPI time (sec)"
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
  - name: "MPI bytes sent"
    description: "MPI bytes sent"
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
  - name: "IO bytes read"
    description: "IO bytes read"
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
  - name: "IO bytes written"
    description: "IO bytes written"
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
  - name: "IO time (sec)"
    description: "IO time (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m7-sum-execution
          exclusive:
            custom: *m7-sum-lex_aware
            standard: *m7-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m7-min-execution
          exclusive:
            custom: *m7-min-lex_aware
            standard: *m7-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m7-max-execution
          exclusive:
            custom: *m7-max-lex_aware
            standard: *m7-max-function
  - name: "IO calls"
    description: "IO calls"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m8-sum-execution
          exclusive:
            custom: *m8-sum-lex_aware
            standard: *m8-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m8-min-execution
          exclusive:
            custom: *m8-min-lex_aware
            standard: *m8-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m8-max-execution
          exclusive:
            custom: *m8-max-lex_aware
            standard: *m8-max-function
  - name: "Bytes allocated"
    description: "Bytes allocated"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m9-sum-execution
          exclusive:
            custom: *m9-sum-lex_aware
            standard: *m9-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m9-min-execution
          exclusive:
            custom: *m9-min-lex_aware
            standard: *m9-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m9-max-execution
          exclusive:
            custom: *m9-max-lex_aware
            standard: *m9-max-function
  - name: "Bytes leaked"
    description: "Bytes leaked"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m10-sum-execution
          exclusive:
            custom: *m10-sum-lex_aware
            standard: *m10-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m10-min-execution
          exclusive:
            custom: *m10-min-lex_aware
            standard: *m10-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m10-max-execution
          exclusive:
            custom: *m10-max-lex_aware
            standard: *m10-max-function
  - name: "Bytes at peak"
    description: "Bytes at peak"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m11-sum-execution
          exclusive:
            custom: *m11-sum-lex_aware
            standard: *m11-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m11-min-execution
          exclusive:
            custom: *m11-min-lex_aware
            standard: *m11-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m11-max-execution
          exclusive:
            custom: *m11-max-lex_aware
            standard: *m11-max-function
  - name: "Allocations"
    description: "Allocations"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m12-sum-execution
          exclusive:
            custom: *m12-sum-lex_aware
            standard: *m12-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m12-min-execution
          exclusive:
            custom: *m12-min-lex_aware
            standard: *m12-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m12-max-execution
          exclusive:
            custom: *m12-max-lex_aware
            standard: *m12-max-function
