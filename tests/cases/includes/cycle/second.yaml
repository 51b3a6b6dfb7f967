includes: [{file: ../cycle/first.yaml}]
