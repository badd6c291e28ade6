version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        download-size:
          files: ["**/engine/**", "**/wasm/**", "**/internal/checkpoint/**", "**/lessons/*.go", "**/marking/*.go", "!**/engine/live/**", "!**/engine/wire/**", "!$test"]
          deny:
            - { pkg: "ringside/engine/live", desc: "the server must stay out of the WebAssembly download" }
            - { pkg: "ringside/engine/wire", desc: "the server must stay out of the WebAssembly download" }
            - { pkg: "regexp", desc: "adds to the WebAssembly download" }
            - { pkg: "text/template", desc: "adds to the WebAssembly download" }
            - { pkg: "net/http", desc: "adds to the WebAssembly download" }
            - { pkg: "net$", desc: "adds to the WebAssembly download" }
            - { pkg: "log$", desc: "the engine does no I/O of its own" }
            - { pkg: "os$", desc: "the engine does no I/O of its own" }
        # The layers of engine/internal, from the bottom. Each may import only itself and those before it.
        # Only view, the top layer, needs no rule.
        base:
          files: ["**/engine/internal/base/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: ringside/engine/internal, desc: "is in a higher layer" }]
          allow:
            - ringside/engine/internal/base
        data:
          files: ["**/engine/internal/data/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: ringside/engine/internal, desc: "is in a higher layer" }]
          allow:
            - ringside/engine/internal/base
            - ringside/engine/internal/data
        event:
          files: ["**/engine/internal/event/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: ringside/engine/internal, desc: "is in a higher layer" }]
          allow:
            - ringside/engine/internal/base
            - ringside/engine/internal/data
            - ringside/engine/internal/event
        storage:
          files: ["**/engine/internal/storage/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: ringside/engine/internal, desc: "is in a higher layer" }]
          allow:
            - ringside/engine/internal/base
            - ringside/engine/internal/data
            - ringside/engine/internal/event
            - ringside/engine/internal/storage
        cluster:
          files: ["**/engine/internal/cluster/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: ringside/engine/internal, desc: "is in a higher layer" }]
          allow:
            - ringside/engine/internal/base
            - ringside/engine/internal/data
            - ringside/engine/internal/event
            - ringside/engine/internal/storage
            - ringside/engine/internal/cluster
        cql:
          files: ["**/engine/internal/cql/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: ringside/engine/internal, desc: "is in a higher layer" }]
          allow:
            - ringside/engine/internal/base
            - ringside/engine/internal/data
            - ringside/engine/internal/event
            - ringside/engine/internal/storage
            - ringside/engine/internal/cluster
            - ringside/engine/internal/cql
        shell:
          files: ["**/engine/internal/shell/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: ringside/engine/internal, desc: "is in a higher layer" }]
          allow:
            - ringside/engine/internal/base
            - ringside/engine/internal/data
            - ringside/engine/internal/event
            - ringside/engine/internal/storage
            - ringside/engine/internal/cluster
            - ringside/engine/internal/cql
            - ringside/engine/internal/shell
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: early-return
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: var-declaration
        - name: var-naming
    staticcheck:
      # Error texts are Cassandra's own, capital letters and full stops included.
      checks: [all, -ST1005, -QF1001, -QF1008]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
