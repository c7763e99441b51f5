"""Lead and account scoring from CRM exports, as Dagster assets."""
