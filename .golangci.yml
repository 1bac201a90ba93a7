version: "2"

run:
  build-tags: [clients, soak]
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt]
  settings:
    gofumpt:
      # The module's name has no dot, so its packages would be sorted among the standard library's.
      module-path: odoo-mcpd

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - gosec
    - lll
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting

  settings:
    # The aim is 120 columns. The limit leaves room for the line that reads better whole.
    lll: {line-length: 130, tab-width: 4}
    nolintlint:
      require-explanation: true
      require-specific: true

    # A package name that ends in $ matches exactly; any other is a prefix.
    # internal/layers_test.go keeps the direction of imports between the folders.
    depguard:
      rules:
        no-io:
          files: ["**/internal/catalog/**", "**/internal/odoo/domain/**", "**/internal/odoo/form/**", "**/internal/policy/**"]
          deny:
            - {pkg: net/http, desc: "catalog, domain, form and policy do no I/O"}
            - {pkg: database/sql, desc: "catalog, domain, form and policy do no I/O"}
            - {pkg: odoo-mcpd/internal/odoo$, desc: "catalog, domain, form and policy do no I/O"}
            - {pkg: odoo-mcpd/internal/store, desc: "catalog, domain, form and policy do no I/O"}
        mcp-sdk:
          files: [$all, "!$test", "!**/internal/api/mcp/**", "!**/e2e/**"]
          deny:
            - {pkg: github.com/modelcontextprotocol/go-sdk, desc: only internal/api/mcp speaks the protocol}
        through-policy:
          files: ["**/internal/tools/**", "**/internal/api/**"]
          deny:
            - {pkg: odoo-mcpd/internal/odoo$, desc: "reach Odoo through records or changes, which ask policy"}
        recovered-goroutines:
          files: ["**/internal/**", "!$test", "!**/internal/kit/parallel/**"]
          deny:
            - {pkg: golang.org/x/sync/errgroup, desc: "use internal/kit/parallel, in which a panic does not end the server"}
        independent-witness:
          files: ["**/internal/testkit/odootest/**"]
          deny:
            - {pkg: odoo-mcpd/, desc: "odootest checks the gateway, so it shares no code with it"}

  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # Tests run commands, open files and hold passwords of their own making, and their helpers name what varies in principle.
      - path: _test\.go$
        linters: [gosec, unparam]
      # A struct tag cannot be wrapped.
      - source: '`\w+:".*"`$'
        linters: [lll]
      # Its subject is misspelt words.
      - path: internal/kit/suggest/
        linters: [misspell]
