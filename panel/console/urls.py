from django.urls import path

from panel.console.views import account, audit, overview, players, servers, staff

app_name = "console"
urlpatterns = [
    path("", overview.overview, name="overview"),
    path("publish/", overview.publish_first, name="publish_first"),
    path("servers/", servers.servers, name="servers"),
    path("servers/add/", servers.add, name="add_server"),
    path("servers/<int:pk>/rotate/", servers.rotate, name="rotate_token"),
    path("servers/<int:pk>/revoke/", servers.revoke, name="revoke_token"),
    path("players/", players.search, name="players"),
    path("players/<uuid:uuid>/", players.player, name="player"),
    path("players/<uuid:uuid>/fact/", players.set_fact, name="set_fact"),
    path("players/<uuid:uuid>/reset/", players.reset, name="reset"),
    path("audit/", audit.audit_log, name="audit"),
    path("staff/", staff.staff, name="staff"),
    path("staff/invite/", staff.invite, name="invite"),
    path("staff/invitations/<int:pk>/withdraw/", staff.withdraw, name="withdraw"),
    path("staff/<int:pk>/role/", staff.set_role, name="set_role"),
    path("staff/<int:pk>/deactivate/", staff.deactivate, name="deactivate"),
    path("staff/<int:pk>/reactivate/", staff.reactivate, name="reactivate"),
    path("staff/<int:pk>/recover/", staff.recover, name="recover"),
    path("account/", account.account, name="account"),
    path("account/password/", account.set_password, name="set_password"),
    path("account/tokens/", account.create_token, name="create_api_token"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_api_token"),
]
