includes: [{resource: true, file: /includes/base.yaml}]
