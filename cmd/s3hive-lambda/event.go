package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// event is the union of the supported Lambda events, and of the messages that are nested in them.
// It declares only the fields that the handler uses. encoding/json matches the keys case-insensitively.
type event struct {
	// Args is the command line of a direct request.
	Args []string `json:"args"`

	// Records is set by S3, SQS and SNS.
	Records []eventRecord `json:"Records"`

	// DetailType and Detail are set by EventBridge.
	DetailType string   `json:"detail-type"`
	Detail     s3Entity `json:"detail"`

	// Message is set in an SNS notification that is delivered through SQS.
	Message string `json:"Message"`
	// Event is set in the test message that S3 sends when a notification is configured.
	Event string `json:"Event"`
}

// eventRecord is an S3 notification, an SQS message or an SNS message.
type eventRecord struct {
	EventName string   `json:"eventName"` // empty unless the record is from S3
	S3        s3Entity `json:"s3"`
	SQSBody   string   `json:"body"`
	SNS       struct {
		Message string `json:"Message"`
	} `json:"Sns"`
}

// s3Entity identifies an object in an S3 notification or an EventBridge event.
type s3Entity struct {
	Bucket struct {
		Name string `json:"name"`
	} `json:"bucket"`
	Object struct {
		Key string `json:"key"`
	} `json:"object"`
}

// s3Object is the bucket and the decoded key of an object.
type s3Object struct{ bucket, key string }

func (o s3Object) String() string { return "s3://" + o.bucket + "/" + o.key }

var errUnknownEvent = errors.New(
	`the event is neither from S3 nor a request such as {"args": ["status", "--table", "db.t"]}`)

// listCreatedObjects returns the objects whose creation e reports. Other S3 events, such as deletions, yield none.
// If some records are invalid, it returns the objects of the valid ones together with the joined errors.
func (e event) listCreatedObjects() ([]s3Object, error) {
	switch {
	case e.DetailType == "Object Created":
		return newObjectList(e.Detail.Bucket.Name, e.Detail.Object.Key)
	case e.Message != "":
		return parseCreatedObjects(e.Message)
	case e.Event == "s3:TestEvent" || strings.HasPrefix(e.DetailType, "Object "):
		return nil, nil
	case len(e.Records) == 0:
		return nil, errUnknownEvent
	}
	var objects []s3Object
	var errs []error
	for _, record := range e.Records {
		recordObjects, err := record.listCreatedObjects()
		objects = append(objects, recordObjects...)
		errs = append(errs, err)
	}
	return objects, errors.Join(errs...)
}

// listCreatedObjects returns the objects whose creation r reports, directly or in its SQS or SNS message.
func (r eventRecord) listCreatedObjects() ([]s3Object, error) {
	if r.EventName == "" {
		return parseCreatedObjects(r.SQSBody + r.SNS.Message)
	}
	if !strings.Contains(r.EventName, "ObjectCreated:") {
		return nil, nil
	}
	// S3 notifications encode the key as an HTML form value. EventBridge events do not encode it.
	key, err := url.QueryUnescape(r.S3.Object.Key)
	if err != nil {
		return nil, fmt.Errorf("read the event's key: %w", err)
	}
	return newObjectList(r.S3.Bucket.Name, key)
}

// parseCreatedObjects decodes an SQS or SNS message as an event, and returns the objects whose creation it reports.
// It ignores Args, so that the permission to send a message does not allow running arbitrary commands.
func parseCreatedObjects(message string) ([]s3Object, error) {
	var nested event
	if err := json.Unmarshal([]byte(message), &nested); err != nil {
		return nil, errUnknownEvent
	}
	return nested.listCreatedObjects()
}

// newObjectList returns a list of one object, or an error if bucket or key is empty.
func newObjectList(bucket, key string) ([]s3Object, error) {
	if bucket == "" || key == "" {
		return nil, fmt.Errorf("the event does not name an object: bucket %q, key %q", bucket, key)
	}
	return []s3Object{{bucket: bucket, key: key}}, nil
}
