// Package s3hive turns files, streams, structs and query results into Hive tables in S3 or in a local directory.
// Start at [Push], with an [Input]. Package connect supplies the stores, catalogs and engines.
//
// [Describe] gives the columns alone, [DDL] the statement alone, and [Convert] one local file. [Crawl] declares tables
// for files in place. [Status], [TableDDL], [Remove] and [Repair] maintain a table that exists.
//
// Each verb checks its options before it starts, prints nothing, and leaves nothing behind when it fails or its
// context ends. Test errors with [ErrUsage], [ErrBadData] and [ErrConflict]; an [Error] has the file, the line and a hint.
// Hints name the command's flags, and each flag is an option of the same name here.
package s3hive
