/** A socket that connects again by itself. The scripts in static/js import this too. */
import ReconnectingWebSocket, { type Options } from "partysocket/ws";

export function socketUrl(path: string): string {
  return location.origin.replace(/^http/, "ws") + path;
}

export function lastingSocket(path: string, options: Options = {}): ReconnectingWebSocket {
  return new ReconnectingWebSocket(socketUrl(path), [], {
    minReconnectionDelay: 2000,
    maxReconnectionDelay: 2000,
    connectionTimeout: 30_000,
    // What could not be sent would be out of date by the next connection.
    maxEnqueuedMessages: 0,
    ...options,
  });
}
