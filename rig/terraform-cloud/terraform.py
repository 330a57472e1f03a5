#!/usr/bin/python3
"""Terraform as OTF's worker runs it. OTF drops the cloud block from .tf files only; this drops it from JSON."""

import json
import os
import sys
from pathlib import Path

configuration = Path("cdk.tf.json")
stack = json.loads(configuration.read_text())
stack["terraform"].pop("cloud", None)
configuration.write_text(json.dumps(stack))
os.execv(os.environ["RIG_TERRAFORM"], ["terraform", *sys.argv[1:]])
