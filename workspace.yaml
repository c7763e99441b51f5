load_from:
  - python_module:
      module_name: lead_assets.definitions
