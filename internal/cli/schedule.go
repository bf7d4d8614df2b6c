package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/schedule"
)

// addScheduleFlag adds --schedule to command, and returns command. With that flag, the command runs at each scheduled
// time until it is interrupted. The error of a run is logged, and does not end the schedule.
func addScheduleFlag(con *console, command *cli.Command) *cli.Command {
	const category flagCategory = "Schedule"
	var expression string
	command.Flags = append(command.Flags, category.newString(&expression, "schedule",
		"run repeatedly on this `SCHEDULE`, in UTC: '0 2 * * *', 'cron(0 2 * * ? *)' or 'rate(1 hour)'"))
	runOnce := command.Action
	command.Action = func(c *cli.Context) error {
		if !c.IsSet("schedule") {
			return runOnce(c)
		}
		runTimes, err := schedule.Parse(expression)
		if err != nil {
			return err
		}
		if hasStdinArgument(c) {
			return fault.Usage("--schedule cannot read stdin more than once").WithHint("name files or a directory")
		}
		logNextRun := func(next time.Time) { con.logLine("next run at %s", next.Format(time.RFC3339)) }
		return runTimes.Run(c.Context, logNextRun, func() {
			// Even a usage error may be transient, for example while an input directory is empty.
			if err := runOnce(c); err != nil && c.Err() == nil {
				con.logError(err, getErrorHint(command, err))
			}
		})
	}
	return command
}
