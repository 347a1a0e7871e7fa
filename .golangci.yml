version: "2"

linters:
  default: standard
  enable:
    - unconvert
    - nolintlint
  exclusions:
    paths:
      - node_modules

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
