"""Who is who: people, company names, account groups and firmographics."""
