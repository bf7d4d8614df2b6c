# The nfpm configuration of the .deb. dist.mk sets the variables and stages the files.
name: s3hive
arch: ${ARCH}
version: ${DEB_VERSION}
version_schema: none
section: database
priority: optional
maintainer: The s3hive authors
description: |
  turn CSV, JSON, Excel and Parquet files into Hive tables in S3
  s3hive converts files, uploads them, and prints or registers the tables' DDL
  for Athena, Hive, Spark and Trino.
recommends: [ca-certificates]
contents:
  - {src: "${PACKAGE_DIRECTORY}/s3hive", dst: /usr/bin/s3hive, expand: true, file_info: {mode: 0755}}
  - {src: bin/dist/s3hive.1.gz, dst: /usr/share/man/man1/s3hive.1.gz, file_info: &text {mode: 0644}}
  - {src: bin/dist/common/completions/s3hive.bash, dst: /usr/share/bash-completion/completions/s3hive, file_info: *text}
  - {src: bin/dist/common/completions/_s3hive, dst: /usr/share/zsh/vendor-completions/_s3hive, file_info: *text}
  - {src: bin/dist/common/completions/s3hive.fish, dst: /usr/share/fish/vendor_completions.d/s3hive.fish, file_info: *text}
  - {src: bin/dist/common/*.md, dst: /usr/share/doc/s3hive/, file_info: *text}
  - {src: bin/dist/common/docs/*, dst: /usr/share/doc/s3hive/docs/, file_info: *text}
  - {src: bin/dist/common/deploy/*, dst: /usr/share/doc/s3hive/deploy/, file_info: *text}
