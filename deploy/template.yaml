AWSTemplateFormatVersion: "2010-09-09"
Description: Pushes each object that arrives under an S3 prefix into one table, with s3hive.

Parameters:
  CodeBucket: {Type: String, Description: The bucket that holds the Lambda zip}
  CodeKey: {Type: String, Description: The key of the Lambda zip}
  Architecture: {Type: String, Default: x86_64, AllowedValues: [x86_64, arm64], Description: The architecture of the Lambda zip}
  RawBucket: {Type: String, Description: The bucket where files arrive. It must send events to EventBridge.}
  RawPrefix: {Type: String, AllowedPattern: ".+/", Description: "The key prefix of the input files, such as orders/"}
  TableBucket: {Type: String, Description: The bucket of the table}
  TablePrefix: {Type: String, AllowedPattern: "\\S+/", Description: "The key prefix of the table, such as ext/orders/, outside RawPrefix"}
  Database: {Type: String, AllowedPattern: "[a-z0-9_-]+"}
  Table: {Type: String, AllowedPattern: "[a-z0-9_-]+"}
  Flags: {Type: String, Default: "", Description: "Additional flags for push, such as --partition-by dt=day(created_at)"}

Resources:
  Failed:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600}

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 1800
      RedrivePolicy:
        deadLetterTargetArn: {"Fn::GetAtt": [Failed, Arn]}
        maxReceiveCount: 5

  Arrivals:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created]
        detail:
          bucket: {name: [{Ref: RawBucket}]}
          object: {key: [{prefix: {Ref: RawPrefix}}]}
      Targets:
        - {Id: queue, Arn: {"Fn::GetAtt": [Queue, Arn]}}

  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [{Ref: Queue}]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: {"Fn::GetAtt": [Queue, Arn]}
            Condition: {ArnEquals: {"aws:SourceArn": {"Fn::GetAtt": [Arrivals, Arn]}}}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 30}

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}
      Policies:
        - PolicyName: s3hive
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: {"Fn::GetAtt": [Logs, Arn]}
              - Effect: Allow
                Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"]
                Resource: {"Fn::GetAtt": [Queue, Arn]}
              - Effect: Allow
                Action: s3:ListBucket
                Resource:
                  - "Fn::Sub": "arn:${AWS::Partition}:s3:::${RawBucket}"
                  - "Fn::Sub": "arn:${AWS::Partition}:s3:::${TableBucket}"
              - Effect: Allow
                Action: s3:GetObject
                Resource: {"Fn::Sub": "arn:${AWS::Partition}:s3:::${RawBucket}/${RawPrefix}*"}
              - Effect: Allow
                Action: ["s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"]
                Resource: {"Fn::Sub": "arn:${AWS::Partition}:s3:::${TableBucket}/${TablePrefix}*"}
              - Effect: Allow
                Action:
                  - glue:GetDatabase
                  - glue:CreateDatabase
                  - glue:GetTable
                  - glue:CreateTable
                  - glue:UpdateTable
                  - glue:GetPartitionIndexes
                  - glue:GetPartition
                  - glue:GetPartitions
                  - glue:CreatePartition
                  - glue:UpdatePartition
                  - glue:DeletePartition
                  - glue:BatchGetPartition
                  - glue:BatchCreatePartition
                  - glue:BatchUpdatePartition
                  - glue:BatchDeletePartition
                Resource:
                  - "Fn::Sub": "arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:catalog"
                  - "Fn::Sub": "arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:database/${Database}"
                  - "Fn::Sub": "arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:table/${Database}/${Table}"

  Function:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: provided.al2023
      Handler: bootstrap
      Architectures: [{Ref: Architecture}]
      Code: {S3Bucket: {Ref: CodeBucket}, S3Key: {Ref: CodeKey}}
      Role: {"Fn::GetAtt": [Role, Arn]}
      MemorySize: 3008
      EphemeralStorage: {Size: 4096}
      Timeout: 300
      LoggingConfig: {LogGroup: {Ref: Logs}}
      Environment:
        Variables:
          S3HIVE_SOURCE_PREFIX: {Ref: RawPrefix}
          S3HIVE_ARGS:
            "Fn::Sub": "push --table ${Database}.${Table} --location s3://${TableBucket}/${TablePrefix} --register glue ${Flags}"

  Trigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: {"Fn::GetAtt": [Queue, Arn]}
      FunctionName: {Ref: Function}
      BatchSize: 1
      ScalingConfig: {MaximumConcurrency: 8}

Outputs:
  FailedQueue:
    Description: The dead-letter queue, which receives the event of each file that could not be pushed
    Value: {Ref: Failed}
