keep_daily: 7
keep_weekly: 4
keep_monthly: 6
