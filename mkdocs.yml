site_name: semgauge
site_description: Fast, exact evaluation of NLP systems
site_dir: build/site
use_directory_urls: false  # so that the built site also works from a folder
strict: true
hooks: [docs/site_hooks.py]
exclude_docs: "*.py"
validation: {omitted_files: warn, anchors: warn, unrecognized_links: warn}

theme:
  name: material
  font: false
  icon: {logo: material/gauge}
  features: [content.code.copy, navigation.sections]

extra_css: [site.css]

markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences, toc: {permalink: true, toc_depth: 3}]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_options: {warn_missing_types: false}
            docstring_section_style: list
            filters: ["!^_"]
            members_order: __all__
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Home: index.md
  - install.md
  - Guides:
      - guides/results-table.md
      - guides/training.md
      - guides/amr-parser.md
      - guides/documents.md
      - guides/pykeen.md
      - guides/word-vectors.md
      - guides/regression-gate.md
      - guides/new-metric.md
  - The metrics: [smatch.md, graphs.md, parent.md, kg.md, wordsim.md]
  - For every metric: [comparing.md, statistics.md, usage.md, python.md, moving.md]
  - Look-up: [flags.md, reference.md, format.md, limits.md, performance.md, changelog.md]
  - Inside: [architecture.md, solver.md, development.md]
