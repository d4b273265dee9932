"""ONNX files: what each was fitted on, and how it is run."""
