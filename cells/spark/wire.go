package spark

import (
	"context"
	"encoding/json"

	_ "github.com/apache/spark-connect-go/spark/client/base" // registers the protocol's messages
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// spark-connect-go's sessions hide their ids and the stream of progress, and cannot interrupt a job or release
// themselves. Its messages are in an internal package, so they are found by name and filled from their JSON form.

const service = "/spark.connect.SparkConnectService/"

// object is a message in its JSON form.
type object = map[string]any

func newMessage(name string) (proto.Message, error) {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		return nil, err
	}
	return kind.New().Interface(), nil
}

// messages makes a method's request, addressed to the session, and room for its response.
func (s *session) messages(method string, fields object) (request, response proto.Message, err error) {
	fields["session_id"], fields["user_context"], fields["client_type"] = s.id, object{"user_id": s.address.user}, s.address.agent
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, nil, err
	}
	if request, err = newMessage(method + "Request"); err != nil {
		return nil, nil, err
	}
	if response, err = newMessage(method + "Response"); err != nil {
		return nil, nil, err
	}
	return request, response, protojson.Unmarshal(text, request)
}

func (s *session) call(ctx context.Context, method string, fields object) (protoreflect.Message, error) {
	request, response, err := s.messages(method, fields)
	if err != nil {
		return nil, err
	}
	return response.ProtoReflect(), s.connection.Invoke(metadata.NewOutgoingContext(ctx, s.address.headers), service+method, request, response)
}

// stream calls each with every response, until an error, which is io.EOF after the last.
func (s *session) stream(ctx context.Context, method string, fields object, each func(protoreflect.Message) error) error {
	request, response, err := s.messages(method, fields)
	if err != nil {
		return err
	}
	stream, err := s.connection.NewStream(metadata.NewOutgoingContext(ctx, s.address.headers), &grpc.StreamDesc{ServerStreams: true}, service+method)
	if err != nil {
		return err
	}
	_ = stream.SendMsg(request) // RecvMsg gives the cause of a failure
	for err == nil {
		if err = stream.RecvMsg(response); err == nil {
			err = each(response.ProtoReflect())
		}
	}
	return err
}

// field follows a path of names. What is not set reads as empty.
func field(message protoreflect.Message, path ...protoreflect.Name) protoreflect.Value {
	value := protoreflect.ValueOfMessage(message)
	for _, name := range path {
		value = value.Message().Get(value.Message().Descriptor().Fields().ByName(name))
	}
	return value
}
