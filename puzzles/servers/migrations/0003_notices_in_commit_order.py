from django.db import migrations

CREATE = """
    CREATE OR REPLACE FUNCTION play_bulletin_renumber() RETURNS trigger
    LANGUAGE plpgsql SET lock_timeout = 0 AS $$
    BEGIN
        PERFORM pg_advisory_xact_lock(1886747246);
        UPDATE play_bulletin SET id = DEFAULT WHERE id = NEW.id;
        RETURN NULL;
    END $$;
    CREATE CONSTRAINT TRIGGER in_commit_order AFTER INSERT ON play_bulletin
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
    WHEN (current_setting('puzzlehub.restoring', true) IS DISTINCT FROM 'on')
    EXECUTE FUNCTION play_bulletin_renumber()"""
DROP = "DROP FUNCTION play_bulletin_renumber CASCADE"


def on_postgresql(sql):
    def run(apps, schema_editor):
        if schema_editor.connection.vendor == "postgresql":
            schema_editor.execute(sql, None)

    return run


class Migration(migrations.Migration):
    dependencies = [("servers", "0002_plain_names")]

    operations = [migrations.RunPython(on_postgresql(CREATE), on_postgresql(DROP))]
