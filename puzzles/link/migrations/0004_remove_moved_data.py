from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("link", "0003_convert_rows"), ("stats", "0005_carried_growth")]

    operations = [
        migrations.RemoveField("command", "handed_over"),
        migrations.DeleteModel("CarriedTotal"),
    ]
