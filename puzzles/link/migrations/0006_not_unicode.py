from django.db import migrations

from stats.database import JSONTextField


class Migration(migrations.Migration):
    dependencies = (("link", "0005_move_servers"),)

    operations = (migrations.AddField("link", "not_unicode", JSONTextField(default=list)),)
