"""The assets, one module for each stage. Each names its inputs and calls one plain function."""
