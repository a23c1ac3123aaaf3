# Generated from the OpenAPI document by `.ci/python generate`. Do not edit.
__version__ = "0.1.0"
