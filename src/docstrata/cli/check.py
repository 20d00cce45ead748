    faults, old = (
        len(report.grouped(finding for finding in merged(findings) if finding.severity != "note"))
        for findings in (checked.findings, checked.old)
    )
    summary = f"{report.count(faults, 'new finding')} since {since}" if since else report.count(faults, "finding")
    hidden = f" {report.count(old, 'older one')} not shown; leave out --since to see all." if old else ""
    report.say(f"Checked: {summary}.{hidden}")
    if faults:
        raise click.exceptions.Exit(1)
