includes: [{file: second.yaml}]
