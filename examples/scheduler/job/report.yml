name: nightly-report
queue: reports
deadline: 6h
